import { z } from "zod";
import { count, text, time } from "./fields.ts";

export const amount = z.object({
  usd: z.number().nullable().describe("Null if no call has a price; a lower bound if `unpriced` is above 0"),
  calls: count,
  unpriced: count.describe("How many of the calls have no known price"),
});

export const costSums = z.object({
  agent: amount,
  memory: amount,
  loops: amount.describe("The part of the agent's cost that went on loops"),
  repeatedFailures: amount.describe("The part that went on failures met before, outside loops"),
});

export const costs = z.object({
  groups: z.array(costSums.extend({ key: text.nullable().describe("Null for what has no such value") })),
  omitted: count.describe("How many groups are beyond the limit. The total includes them"),
  total: costSums,
});

export const stopState = z.object({
  stop: z
    .object({
      runId: text.describe("The run that was stopped: this one, or one of which it is a sub-agent"),
      at: time,
      reason: text.nullable(),
      operator: text.nullable(),
    })
    .nullable(),
});

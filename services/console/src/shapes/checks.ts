import { z } from "zod";
import { count, labels, text, time, usd } from "./fields.ts";

export const check = z.object({
  id: text,
  generation: text,
  step: count,
  at: time,
  kind: z.enum(["write", "done"]),
  text: text.describe("What the reply that was checked said"),
  toolCalls: z.array(z.object({ id: text, name: text, arguments: text })),
  outcome: z
    .enum(["objected", "silent", "suppressed", "skipped", "failed"])
    .nullable()
    .describe("Null until the check has landed"),
  reason: text.nullable(),
  reasonCode: text.nullable(),
  objection: text.nullable(),
  cites: z.array(text),
  lessonsSeen: z.array(text).describe("The ids of the lessons that the memory agent was shown"),
  settings: labels,
  calls: z.array(z.object({ phase: text, model: text, reply: text, error: text.nullable() })),
  tokens: count.nullable(),
  costUsd: usd,
  latencyMs: count.nullable(),
  held: z.boolean().describe("False in shadow mode, imports and replays"),
  heldMs: count.nullable(),
  resolution: z.enum(["released", "redone", "blocked"]).nullable(),
  resolutionReason: text.nullable(),
  changed: z.boolean().nullable().describe("Whether a redo gave up or altered the call"),
  withheldCostUsd: usd,
});

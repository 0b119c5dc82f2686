import { z } from "zod";
import { count, next, offsets, text, time, usd, verdict, verdictCounts } from "./fields.ts";
import { bank } from "./runs.ts";

export const generationSummary = z.object({
  name: text,
  settings: z.unknown().describe("The memory settings that its replay changed"),
  requestedAt: time,
  runs: count,
  steps: count,
  covered: count.describe("Steps that have their verdict"),
});

export const replayPlan = z.object({
  runs: z.array(text),
  steps: count,
  estimate: z
    .object({ reviews: count, tokens: count, usd })
    .nullable()
    .describe("Of a dry run, if a coach is running"),
  offsets,
});

const side = z.object({
  generation: text,
  covered: count,
  ...verdictCounts,
  entries: count,
  tokens: count,
  costUsd: usd,
});
const sides = z.object({ a: side, b: side });

const remarkable = z.enum(["reminded", "failed"]).nullable();

export const comparison = sides.extend({
  runCount: count,
  runs: z.array(sides.extend({ id: text })).describe("The 100 that differ most in their count of reminders"),
  differingCount: count.describe("Runs with a step at which the reminders differ, or only one review failed"),
  differing: z
    .array(
      z.object({
        id: text,
        title: text,
        steps: z.array(z.object({ step: count, a: remarkable, b: remarkable })),
      }),
    )
    .describe("A page of those runs, in order of id. Where both reminded at a step, the texts differ"),
  next,
});

const said = z.object({ verdict, reason: text.nullable(), reminder: text.nullable() }).nullable();

export const runComparison = sides.extend({
  id: text,
  steps: z.array(z.object({ step: count, a: said, b: said })),
  banks: z.object({ a: bank, b: bank }),
});

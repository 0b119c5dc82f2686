import { EXCLUSIONS } from "@onbook/evaluation";
import { z } from "zod";
import { count, text, usd } from "./fields.ts";

const fraction = z.number().nullable();
const seconds = z.number().nullable();

const side = z.object({
  runs: count,
  passAt1: fraction.describe("Every task weighs the same"),
  macro: fraction.describe("Every domain weighs the same"),
  interventionRate: fraction.describe("Reminders delivered for each step"),
  seconds,
  heldSeconds: seconds,
  memoryUsd: usd,
  usdPerSolved: usd,
  checks: count.describe("This and the next three are totals over the runs"),
  objections: count,
  changedCalls: count.describe("Objections after which the agent gave up or altered its call"),
  checkSeconds: z.number().describe("How long replies were held for their checks"),
});

export const pairedComparison = z.object({
  value: text,
  pairs: count.describe("Tasks that have a reward on both sides"),
  wins: count,
  losses: count,
  difference: fraction,
  macroDifference: fraction,
  interval: z.array(z.number()).length(2).nullable().describe("95%, of the difference"),
  p: fraction,
  test: z.enum(["mcnemar", "permutation"]).nullable(),
  conclusion: z.enum(["better", "worse", "no-difference", "too-few"]),
  addedSeconds: seconds,
  baseline: side,
  compared: side,
  domains: z.array(
    z.object({
      domain: text.nullable(),
      pairs: count,
      baseline: z.number(),
      compared: z.number(),
      difference: z.number(),
    }),
  ),
  unpaired: z.array(z.object({ runId: text, value: text, taskKey: text.nullable() })),
});

export const evaluation = z.object({
  by: text,
  baseline: text,
  comparisons: z.array(pairedComparison),
  leftOut: z.array(
    z.object({ runId: text, value: text, reason: z.enum(["no reward", "no task key", ...EXCLUSIONS]) }),
  ),
  complete: z.boolean().describe("False if `newest` kept older runs from being read"),
});

export const labelChoices = z.object({
  keys: z.array(text).describe("The labels that runs can be compared by"),
  values: z.array(text).describe("The values of the label `by`"),
});

export const claimed = z.object({
  runs: z.array(text),
  traces: z.array(z.object({ trace: text, runs: z.array(text) })),
});

const marks = z.object({
  spoke: count,
  precision: fraction,
  recall: fraction,
  f1: fraction,
  agreement: fraction,
});

export const score = z.object({
  generation: text,
  reference: text.nullable(),
  turns: count,
  wanted: count.describe("Turns at which the reference called for a reminder"),
  failed: count,
  pending: count.describe("Turns that the generation has not reached, which are left out"),
  unjudged: count.describe("Reminders at steps that the reference does not judge, which are left out"),
  scored: marks,
  alwaysSpeak: marks,
  neverSpeak: marks,
});

import { EXCLUSIONS } from "@onbook/evaluation";
import { z } from "zod";
import { count, labels, mode, text, time, usd, verdictCounts } from "./fields.ts";

export const bucket = z.object({
  start: time,
  steps: count,
  agentTokens: count,
  ...verdictCounts,
  delivered: count,
  expired: count.describe("Reminders that expired without being delivered"),
  calls: count.describe("Reviews that ran"),
  latencyMs: count.describe("The sum over those reviews"),
  memoryTokens: count,
  memoryMicroUsd: count.describe("Millionths of a dollar"),
  unpriced: count.describe("Reviews and checks whose price is unknown"),
  checks: count,
  objections: count,
  missedChecks: count.describe("Checks that failed, or that a budget or an outage skipped"),
  changedCalls: count.describe("Objections after which the agent gave up or altered its call"),
  held: count.describe("Replies that were held for a check"),
  heldMs: count.describe("The sum over those replies"),
});

const armOutcomes = z.object({
  arm: text.nullable(),
  runs: count,
  meanReward: z.number(),
  meanSteps: z.number(),
  meanReminders: z.number(),
  meanMemoryCostUsd: usd,
});

export const outcomes = z.object({
  arms: z.array(armOutcomes),
  leftOut: z
    .array(z.object({ reason: z.enum(EXCLUSIONS), runs: count }))
    .describe("Runs whose agents did not receive their arm"),
});

export const modeMatches = z.object({
  label: text.nullable().describe("Without spaces around its key and value. Null for the fleet"),
  runs: count.describe("Runs so far that have the label"),
  liveRuns: count,
});

export const modes = z.object({
  fleet: mode,
  labels: z.array(z.object({ label: text, mode })),
  teams: z
    .array(z.object({ team: text, label: text.nullable(), mode }))
    .optional()
    .describe(
      "Teams' own switches, if there are any. A team's token gets the modes in force for it in the other two fields",
    ),
});

export const info = z.object({
  version: text,
  partitions: count,
  memory: labels.nullable(),
  gatewayUrl: text.nullable().describe("Known where the gateway runs in the console's process"),
  mayAct: z.boolean().describe("False for a read-only token"),
  team: text.nullable().describe("The one team that the token opens; null if it opens all"),
});

export const deadLetter = z.object({
  topic: text,
  partition: count,
  offset: count,
  consumer: text,
  runId: text,
  at: time,
  reason: text,
  size: count,
  preview: text.describe("The start of its value as text, with secrets masked"),
  resentAt: time.nullable(),
});

export const failure = z.object({
  id: text,
  tool: text,
  pattern: text.describe("The error, without what differs between its occurrences"),
  runs: count,
  occurrences: count,
  lastAt: time,
  reminded: count.describe("Reminders about it"),
  delivered: count,
  cameBack: count.describe("Delivered reminders after which it happened again"),
  latestRuns: z.array(text).describe("The ids of the last three runs that met it"),
});

const sighting = { runId: text, title: text.nullable(), call: text, firstStep: count, lastAt: time };
export const failureInRun = z.object({ ...sighting, error: text, occurrences: count });
export const loop = z.object({
  ...sighting,
  id: text,
  error: text.nullable(),
  repeats: count,
  lastStep: count,
  ongoing: z.boolean(),
});

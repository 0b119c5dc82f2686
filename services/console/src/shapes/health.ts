import { z } from "zod";
import { count, text, time } from "./fields.ts";

const spending = z.object({ tokens: count, usd: z.number() });

export const problem = z.object({
  level: z.enum(["error", "warning"]),
  code: z.enum([
    "database",
    "log",
    "stalled",
    "no-coach",
    "lag",
    "budget",
    "cap",
    "backlog",
    "disk",
    "spool",
    "dropped",
    "dead-letters",
    "unreadable-calls",
    "one-step-runs",
    "config",
    "lessons",
  ]),
  message: text,
  fix: text,
});
export type Problem = z.output<typeof problem>;

const modelHealth = z.object({
  model: text,
  reviewedAt: time.nullable().describe("When it last reviewed one of the recently active runs"),
  failure: z
    .object({ reasonCode: text, reason: text, at: time })
    .nullable()
    .describe("Why its reviews fail or are refused now; null while they work"),
});
export type ModelHealth = z.output<typeof modelHealth>;

export const backlogWaits = z
  .array(z.object({ generation: text, reasonCode: text, reason: text, runs: count }))
  .describe("Why runs of imports and replays are waiting. They go on by themselves once the cause is gone");

export const readings = z.object({
  liveRuns: count,
  attentionRuns: count,
  lag: z
    .array(
      z.object({
        consumer: z.enum(["projector", "analytics"]),
        topic: text,
        records: count,
        seconds: z.number(),
      }),
    )
    .describe("How far each consumer is behind each topic. Analytics is listed once it has run"),
  reviews: z.object({
    waitingSteps: count.describe("Steps of live runs that have no verdict yet"),
    seconds: z.number().describe("The age of the oldest"),
    backlogSteps: count.describe("Steps of imports and replays that have none"),
    recentVerdicts: count.describe("Verdicts in the last two to three minutes"),
    reviewedRuns: count.describe("Runs active in the last five minutes whose newest review happened"),
    troubledRuns: count.describe("Those whose newest review failed or was refused"),
    trouble: text.nullable().describe("The commonest reason among them"),
  }),
  models: z
    .array(modelHealth)
    .describe("The memory models of runs that were active in the last five minutes"),
  coaches: z.array(
    z.object({ description: z.array(text), partitions: z.array(count), inFlight: count, waiting: count }),
  ),
  backlogWaits,
  gateways: z.array(
    z.object({
      id: text,
      spoolEvents: count,
      spoolBytes: count,
      droppedEvents: count,
      diskFault: text.nullable().describe("Why its spool cannot be written, if so"),
      seenAt: time,
      running: z.boolean(),
    }),
  ),
  labels: z
    .array(z.object({ label: text, unreadableCalls: count, runs: count, oneStepRuns: count }))
    .describe(
      "Labels with unreadable calls, or mostly one-step runs, in the last ten minutes. Empty stands for none",
    ),
  budget: z
    .object({
      spent: spending,
      limit: spending.nullable(),
      fleetLimit: spending.optional().describe("For a team's token, whose `limit` is the team's own"),
    })
    .describe("Of the current UTC day"),
  caps: z.object({
    daily: z
      .array(z.object({ name: text, usd: z.number() }))
      .describe("The daily caps under which agents' calls are being refused"),
    stoppedRuns: count.describe("Runs that their cap stopped in the last day, and that are still stopped"),
    latestRun: text.nullable(),
  }),
  deadLetters: count.describe("Of the last day and not resent, counted up to 1,000"),
});
export type Readings = z.output<typeof readings>;

export const health = z.object({
  problems: z.array(problem).describe("Errors first. Empty when all is well"),
  readings: readings.nullable().describe("Null while the database is out of reach"),
});
export type Health = z.output<typeof health>;

import { z } from "zod";
import { lookUp } from "./digest.ts";
import { count, labels, text, time, usd, verdict, verdictCounts } from "./fields.ts";

const basis = z.enum(["observed", "stated", "inferred"]);
const steps = z.array(count);
const usage = z
  .object({ inputTokens: count, outputTokens: count, cacheReadTokens: count, cacheWriteTokens: count })
  .nullable();

export const runSummary = z.object({
  id: text,
  title: text.describe("The start of the task, on one line"),
  origin: z.enum(["api", "gateway", "hook", "import", "trace"]).nullable(),
  team: text.nullable(),
  taskKey: text.nullable(),
  parentId: text.nullable(),
  forkedFromRun: text.nullable(),
  model: text.nullable(),
  labels,
  startedAt: time,
  lastAt: time,
  endedAt: time.nullable(),
  endReason: text.nullable(),
  reward: z.number().nullable(),
  muted: z.boolean(),
  stopped: z.boolean().describe("Whether a stop holds it: its own, or that of a run above it"),
  imported: z.boolean(),
  steps: count.describe("Steps that have an action"),
  observed: count.describe("The number of the newest step"),
  covered: count.describe("The number of the newest step that has a verdict"),
  failures: count.describe("Steps that observed a failure"),
  failing: count.describe("How many of the newest steps did so in a row"),
  inputTokens: count,
  outputTokens: count,
  costUsd: usd,
  ...verdictCounts,
  lastVerdict: verdict.nullable(),
  lastReason: text.nullable(),
  memoryTokens: count,
  memoryCostUsd: usd,
  attention: z.array(z.enum(["looping", "failing", "over-budget", "memory-failing"])),
});

export const run = runSummary.extend({
  task: text.nullable(),
  policy: text.nullable(),
  generations: z.array(text),
});

export const entry = z.object({
  id: text,
  content: text,
  cites: steps.describe("The steps that it rests on"),
  basis,
  step: count.describe("The step at which it was saved"),
  actor: z.enum(["agent", "operator", "fork"]),
});

export const bank = z.object({ status: text, knowledge: z.array(entry), procedural: z.array(entry) });

export const step = z.object({
  number: count,
  id: text,
  at: time,
  model: text.nullable(),
  compaction: z.boolean(),
  policy: text.nullable().describe("The standing instructions from this step on, if they change here"),
  imported: z.boolean(),
  late: z.boolean(),
  failed: z.boolean(),
  observation: z.array(
    z.object({
      speaker: z.enum(["user", "tool", "system"]),
      text,
      toolCallId: text.nullable(),
      failed: z.boolean(),
      exitCode: count.nullable(),
    }),
  ),
  action: z
    .object({
      at: z.iso.datetime(),
      text,
      reasoning: text.nullable(),
      toolCalls: z.array(z.object({ id: text, name: text, arguments: text })),
      model: text.nullable(),
      replyId: text.nullable(),
      usage,
      costUsd: usd,
      latencyMs: count.nullable(),
      stopReason: text.nullable(),
    })
    .nullable(),
});

export const edit = z.object({
  kind: z.enum(["knowledge", "procedural", "status", "deletion"]),
  entryId: text.describe("Empty for the status"),
  content: text.nullable().describe("For a deletion, the text that it removed"),
  cites: steps,
  basis: basis.nullable(),
});

const delivery = {
  deliveredAt: time.nullable(),
  expiredBecause: text.nullable().describe("Why the reminder will never be delivered"),
  withheldBecause: z
    .enum(["off", "shadow", "muted", "ended"])
    .nullable()
    .describe("Why a reminder that is neither delivered nor expired has not reached its agent"),
  helpful: z.boolean().nullable().describe("An operator's rating"),
};

export const review = z.object({
  id: text,
  runId: text,
  generation: text,
  at: time,
  firstStep: count,
  lastStep: count,
  readThrough: count,
  inputOffset: count,
  sequence: count,
  trigger: text,
  verdict,
  reason: text.nullable(),
  reasonCode: text.nullable().describe("Why it was skipped or failed, for programs"),
  reminder: text.nullable(),
  cites: z
    .array(text)
    .describe("The entries and lessons that the reminder rests on, and looked-up steps as step:7"),
  lessonsSeen: z.array(text).describe("The ids of the lessons that the memory agent was shown"),
  edits: z.array(edit),
  entries: z.array(entry).describe("The entries that it cites, as they stood then"),
  rejectedEdits: z.array(text),
  lookUps: z.array(lookUp),
  settings: labels,
  calls: z.array(
    z.object({
      phase: text,
      model: text,
      reply: text,
      stopReason: text.nullable(),
      usage,
      latencyMs: count,
      error: text.nullable(),
    }),
  ),
  tokens: count,
  costUsd: usd,
  latencyMs: count,
  deliveredStep: count.nullable().describe("The step whose call carried the reminder"),
  ...delivery,
});

export const outline = z.object({
  failures: steps.describe("Steps that observed a failure"),
  reminders: steps.describe("Steps whose review wrote a reminder"),
  failedReviews: steps,
  checks: count,
  objections: steps.describe("Steps whose check objected"),
  operatorEdits: z.array(edit.extend({ step: count, at: z.iso.datetime() })),
  pendingEdits: z
    .array(
      z.object({
        commandId: text,
        kind: z.enum(["knowledge", "procedural", "deletion"]),
        content: text.nullable(),
        entryId: text.nullable(),
      }),
    )
    .describe("Operators' edits that the coach has not applied yet"),
  subAgents: z
    .array(
      z.object({
        id: text,
        parentId: text,
        title: text,
        step: count,
        steps: count,
        observed: count,
        reminded: count,
      }),
    )
    .describe("Up to 500, at any depth, parents first. `step` is where the parent stood when it began"),
});

export const reminder = z.object({
  id: text.describe("The review that wrote it"),
  runId: text,
  title: text,
  imported: z.boolean(),
  step: count,
  at: time,
  reminder: text,
  cites: z.array(text).describe("As in a review"),
  ...delivery,
});

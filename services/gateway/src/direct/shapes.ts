import { FLEET, isUsableId, MAX_ID_LENGTH } from "@onbook/schemas";
import { z } from "zod";

const MAX_ITEMS = 10_000;
const ID_RULE = `must be 1 to ${MAX_ID_LENGTH} characters, with no control character`;

const id = z.string().refine(isUsableId, ID_RULE).meta({ minLength: 1, maxLength: MAX_ID_LENGTH });
const runId = id.refine((name) => name !== FLEET, `must not be "${FLEET}"`);
const count = z.int32().min(0);
/** Most languages write an absent value as null. */
const optional = <T extends z.ZodType>(schema: T, help: string): z.ZodOptional<z.ZodNullable<T>> =>
  schema.nullish().describe(help);

const labels = optional(
  z.record(id.regex(/^[^=]+$/, "must not hold ="), z.string().max(MAX_ID_LENGTH)),
  "Free labels, such as team or agent. A label keeps its first value.",
);
const taskKey = optional(id, "Equal for runs of the same task, so that their outcomes can be paired.");

const toolCall = z.strictObject({
  id: optional(id, "What its result refers to. Without ids, results answer the calls in order."),
  name: z.string().min(1),
  arguments: z.unknown().optional().describe("JSON text, or any JSON value."),
});

const action = z.union(
  [
    z.string().describe("What the model said."),
    z.strictObject({
      text: optional(z.string(), "What the model said."),
      reasoning: optional(z.string(), "Its reasoning text."),
      toolCalls: optional(z.array(toolCall).max(MAX_ITEMS), "The tools that it called, in order."),
      model: optional(id, "The model that answered."),
      usage: optional(
        z.strictObject({
          inputTokens: count.default(0),
          outputTokens: count.default(0),
          cacheReadTokens: count.default(0),
          cacheWriteTokens: count.default(0),
        }),
        "Its tokens. The four counts do not overlap.",
      ),
      costUsd: optional(z.number().min(0), "Its cost in US dollars."),
    }),
  ],
  "must be text or an object",
);
export type ActionBody = z.output<typeof action>;

const part = z.strictObject({
  text: z.string(),
  speaker: optional(
    z.enum(["user", "tool", "system"]),
    "By default, tool if it can answer a call, else user.",
  ),
  toolCallId: optional(id, "The call that it answers."),
  failed: optional(z.boolean(), "Whether it reports a failure. By default, its exit code or text decides."),
  exitCode: optional(z.int32(), "The exit code of the command."),
});
export type PartBody = z.output<typeof part>;

export const runPath = z.object({ id: runId.describe("The run, named by you. Its first step opens it.") });

export const stepBody = z
  .strictObject({
    id: optional(
      z.union([id, z.int().min(0)], ID_RULE),
      "Unique within the run, such as a counter. A step that is sent again under its id is published once. " +
        "Without one, an equal request counts as a retry only if the last one was never answered.",
    ),
    task: optional(z.string(), "What the agent was asked to do. The first step's counts."),
    policy: optional(z.string(), "The agent's standing instructions, usually its system prompt."),
    labels,
    taskKey,
    parentRunId: optional(runId, "The run that started this one as a sub-agent."),
    action: optional(action, "What the model answered to the previous step."),
    observation: optional(
      z.union([z.string(), z.array(part).max(MAX_ITEMS)], "must be text or a list of parts"),
      "What the model is about to read: tool results, or the user's next message.",
    ),
    compaction: optional(z.boolean(), "Whether the agent has just replaced its history with a summary."),
    wait: optional(z.boolean(), "Whether to hold the answer for the verdict. By default, --wait decides."),
  })
  .refine(
    (step) => (step.task ?? step.action ?? step.observation ?? null) !== null,
    "must have a task, an action or an observation",
  );
export type StepBody = z.output<typeof stepBody>;

export const checkBody = z.strictObject({
  action: action.describe("What the model answered to the newest step, before any of its calls has run."),
  tools: optional(
    z
      .array(
        z.looseObject({
          name: z.string().min(1),
          description: optional(z.string(), "What the model is told about it."),
          parameters: z
            .unknown()
            .optional()
            .describe("The JSON Schema of its arguments. MCP's inputSchema works too."),
          annotations: z.unknown().optional().describe("MCP's annotations, such as readOnlyHint."),
        }),
      )
      .max(MAX_ITEMS),
    "The definitions of the agent's tools, or of those that it calls.",
  ),
  labels,
});

export const checkAnswer = z.object({
  mode: z
    .enum(["on", "shadow", "off"])
    .describe("Only on gives objections, but for those of enforced lessons."),
  outcome: z
    .string()
    .describe(
      "objected, silent, suppressed, skipped or failed; deadline, outage, abandoned or shadow if the answer was " +
        "not waited for; unchecked if the action needs no check.",
    ),
  objection: z
    .string()
    .nullable()
    .describe("If there is one, run none of the calls, and give this text to the model as their result."),
  enforcedLessonId: z
    .string()
    .optional()
    .describe("Set if an operator's lesson forbids a call. It then draws the objection every time."),
});

export const endBody = z.strictObject({
  reason: optional(id, "Why it ended; finished by default."),
  action: optional(action, "The model's last answer."),
});

export const outcomeBody = z.strictObject({
  reward: z.number().min(0).max(1).describe("1 for a pass and 0 for a fail, or anything between."),
  source: optional(id, "Who judged it."),
  taskKey,
  labels,
});

export const stepAnswer = z.object({
  stepId: z.string(),
  mode: z.enum(["on", "shadow", "off"]).describe("Only on gives reminders. Under off, nothing is recorded."),
  verdict: z
    .enum(["reminded", "silent", "suppressed", "skipped", "failed"])
    .nullable()
    .describe("The verdict on this step; null if it has not come yet."),
  reminder: z
    .string()
    .nullable()
    .describe(
      "Text to add to the next model call, and to keep in the history. An earlier step may have caused it.",
    ),
});

export const accepted = z.object({ id: z.string() }).describe("On its way to the log.");

export const errorAnswer = z
  .object({ error: z.looseObject({ message: z.string() }) })
  .describe("The request was refused, and the message says why.");

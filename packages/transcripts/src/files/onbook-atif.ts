import { flawIn, makeEvent, type ObservationPart, type OnbookEvent } from "@onbook/schemas";
import { OnbookError } from "@onbook/service";
import { z } from "zod";
import { fieldsOf } from "../api/json.ts";
import { Metrics, spendingOf } from "./atif-metrics.ts";
import { type DocumentFormat, instant, name } from "./format.ts";

const text = z.string().nullable().default(null);
const whole = z.int32().nullable().default(null);
const time = z.int().nonnegative();

/** What ATIF has no field for, under `extra.onbook`. `write-atif.ts` is checked against these types. */
const RunExtra = z.object({
  task: z.string(),
  started_at: time,
  labels: z.record(z.string(), z.string()),
  task_key: text,
  parent: text,
  forked_from: z.object({ runId: z.string(), stepId: text }).nullable().default(null),
  ended: z.object({ at: time, reason: z.string() }).nullable().default(null),
  reward: z.number().nullable().default(null),
});
const PartExtra = z.object({ tool_call_id: text, failed: z.boolean().default(false), exit_code: whole });
const StepExtra = PartExtra.extend({
  /** An ATIF step that is not part of an observation. */
  kind: z.enum(["policy", "reminder", "results"]).optional(),
  /** The steps whose observation is complete after this ATIF step. */
  observed: z
    .array(z.object({ id: z.string(), at: time, model: text, compaction: z.boolean(), policy: text }))
    .default([]),
  action: z.object({ id: z.string(), reply_id: text, stop_reason: text, latency_ms: whole }).optional(),
});
export type RunExtra = z.input<typeof RunExtra>;
export type StepExtra = z.input<typeof StepExtra>;

const extra = <T extends z.ZodType>(onbook: T): z.ZodObject<{ onbook: T }> => z.object({ onbook });

const Step = z.object({
  source: z.enum(["system", "user", "agent"]),
  timestamp: instant,
  message: z.string(),
  model_name: name,
  reasoning_content: text,
  tool_calls: z
    .array(
      z.object({
        tool_call_id: z.string(),
        function_name: z.string(),
        arguments: z.unknown(),
        extra: extra(z.object({ arguments: z.string() })).nullish(),
      }),
    )
    .nullish(),
  observation: z
    .object({ results: z.array(z.object({ content: z.string(), extra: extra(PartExtra) })) })
    .nullish(),
  metrics: Metrics,
  extra: extra(StepExtra),
});
type Step = z.infer<typeof Step>;

const Trajectory = z.object({ session_id: z.string(), steps: z.array(Step), extra: extra(RunExtra) });

/** ATIF that Onbook wrote. It carries every id, so it gives the very steps that were exported. */
export const onbookAtif: DocumentFormat = {
  matches: (document) => "steps" in document && "onbook" in fieldsOf(document.extra),
  read(document, output) {
    const events = [...eventsOf(Trajectory.parse(document))];
    const flaw = events.map(flawIn).find(Boolean);
    if (flaw) throw new OnbookError(`${flaw}.`);
    const recording = output.serial();
    for (const event of events) output.emit(event, recording);
  },
};

function* eventsOf({ session_id: runId, steps, extra }: z.infer<typeof Trajectory>): Generator<OnbookEvent> {
  const run = extra.onbook;
  let at = run.started_at;
  yield makeEvent("RunStarted", {
    runId,
    at,
    task: run.task,
    policy: steps.find((step) => step.extra.onbook.kind === "policy")?.message || null,
    origin: "import",
    labels: run.labels,
    taskKey: run.task_key,
    parentRunId: run.parent,
    forkedFrom: run.forked_from,
  });
  let observation: ObservationPart[] = [];
  let previousStepId: string | null = null;
  for (const [index, step] of steps.entries()) {
    const own = step.extra.onbook;
    if (step.source === "agent") {
      if (!own.action || previousStepId === null) throw new OnbookError(`steps[${index}] has lost its ids.`);
      yield actionOf(step, own.action, { runId, at: step.timestamp ?? at, stepId: previousStepId });
    } else if (!own.kind) observation.push(partOf(step.source, step.message, own));
    for (const result of step.observation?.results ?? []) {
      observation.push(partOf("tool", result.content, result.extra.onbook));
    }
    for (const { id: stepId, ...rest } of own.observed) {
      yield makeEvent("StepObserved", {
        ...rest,
        runId,
        stepId,
        previousStepId,
        observation,
        imported: true,
      });
      observation = [];
      previousStepId = stepId;
      at = rest.at;
    }
  }
  if (observation.length > 0) throw new OnbookError("the last step has lost its id.");
  if (run.ended) yield makeEvent("RunEnded", { runId, ...run.ended });
  if (run.reward !== null) {
    yield makeEvent("OutcomeReported", {
      runId,
      at: run.ended?.at ?? at,
      reward: run.reward,
      source: "import",
    });
  }
}

function partOf(
  speaker: ObservationPart["speaker"],
  text: string,
  own: z.infer<typeof PartExtra>,
): ObservationPart {
  return { speaker, text, toolCallId: own.tool_call_id, failed: own.failed, exitCode: own.exit_code };
}

function actionOf(
  step: Step,
  own: NonNullable<Step["extra"]["onbook"]["action"]>,
  place: { runId: string; at: number; stepId: string },
): OnbookEvent {
  return makeEvent("StepActed", {
    ...place,
    actionId: own.id,
    text: step.message,
    reasoning: step.reasoning_content,
    toolCalls: (step.tool_calls ?? []).map((call) => ({
      id: call.tool_call_id,
      name: call.function_name,
      arguments: call.extra?.onbook.arguments ?? JSON.stringify(call.arguments ?? {}),
    })),
    model: step.model_name,
    replyId: own.reply_id,
    ...spendingOf(step.metrics),
    latencyMs: own.latency_ms,
    stopReason: own.stop_reason,
  });
}

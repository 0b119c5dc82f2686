import type { EventOf, ObservationPart, ToolCall } from "@onbook/schemas";
import { isFields } from "../api/json.ts";
import { metricsOf } from "./atif-metrics.ts";
import type { RunExtra, StepExtra } from "./onbook-atif.ts";

type Fields<T extends "RunStarted" | "StepObserved" | "StepActed"> = Omit<EventOf<T>, "type" | "runId">;

export interface WholeStep
  extends Omit<Fields<"StepObserved">, "previousStepId" | "imported" | "traceparent"> {
  action: Omit<Fields<"StepActed">, "stepId" | "error"> | null;
}

export interface ExportedReminder {
  reviewId: string;
  /** The last step that its review covered. */
  step: number;
  text: string;
  /** The id of the step whose model call it reached, or null if the agent never saw it. */
  deliveredTo: string | null;
}

export interface ExportedCheck {
  checkId: string;
  step: number;
  kind: string;
  /** The reply that was checked. */
  text: string;
  toolCalls: ToolCall[];
  outcome: string | null;
  objection: string | null;
  resolution: string | null;
  changed: boolean | null;
  heldMs: number | null;
  costUsd: number | null;
  withheldCostUsd: number | null;
  /** The id of the step whose model call the objection reached, if any. */
  deliveredTo: string | null;
}

/** Everything that an export says of a run. */
export interface WholeRun extends Omit<Fields<"RunStarted">, "origin" | "owner"> {
  id: string;
  ended: { at: number; reason: string } | null;
  reward: number | null;
  steps: WholeStep[];
  reminders: ExportedReminder[];
  checks: ExportedCheck[];
}

interface AtifStep {
  source: "system" | "user" | "agent";
  message: string;
  timestamp: string;
  tool_calls?: { tool_call_id: string }[];
  observation?: { results: object[] };
  extra: { onbook: StepExtra };
}

/** A run as an ATIF trajectory. Only a reminder or objection that the agent saw is a step; `extra.onbook` lists them all. */
export function toAtif(run: WholeRun): object {
  const own: RunExtra = {
    task: run.task,
    started_at: run.at,
    labels: run.labels,
    task_key: run.taskKey,
    parent: run.parentRunId,
    forked_from: run.forkedFrom,
    ended: run.ended,
    reward: run.reward,
  };
  const reminders = run.reminders.map(({ reviewId, step, text, deliveredTo }) => ({
    review_id: reviewId,
    step,
    text,
    delivered: deliveredTo !== null,
  }));
  const model = run.steps.find((step) => step.action?.model)?.action?.model ?? undefined;
  return {
    schema_version: "ATIF-v1.7",
    session_id: run.id,
    agent: { name: run.labels.agent ?? "unknown", version: "unknown", model_name: model },
    steps: stepsOf(run).map((step, index) => ({ step_id: index + 1, ...step })),
    extra: { onbook: { ...own, reminders, checks: run.checks.map(checkOf) } },
  };
}

function stepsOf(run: WholeRun): AtifStep[] {
  const steps: AtifStep[] = [];
  const say = (source: AtifStep["source"], message: string, at: number, onbook: StepExtra): AtifStep => {
    const step = { timestamp: new Date(at).toISOString(), source, message, extra: { onbook } };
    steps.push(step);
    return step;
  };
  const objections = run.checks.map(({ deliveredTo, objection }) => ({ deliveredTo, text: objection ?? "" }));
  const delivered = new Map<string | null, string[]>();
  for (const { deliveredTo, text } of [...run.reminders, ...objections]) {
    delivered.set(deliveredTo, [...(delivered.get(deliveredTo) ?? []), text]);
  }
  // A trajectory needs a step, and the ids of a first step that observed nothing need a place.
  if (run.policy || !run.steps[0]?.observation.length)
    say("system", run.policy ?? "", run.at, { kind: "policy" });

  for (const { stepId: id, at, model, compaction, policy = null, observation, action } of run.steps) {
    const last = steps.at(-1);
    let holder = last?.source === "agent" && !last.extra.onbook.observed ? last : null;
    let calls = new Set(holder?.tool_calls?.map((call) => call.tool_call_id));
    for (const part of observation) {
      if (part.speaker === "tool") {
        holder ??= say("system", "", at, { kind: "results" });
        holder.observation ??= { results: [] };
        holder.observation.results.push(resultOf(part, calls));
      } else {
        say(part.speaker, part.text, at, extraOf(part));
        holder = null;
        calls = new Set();
      }
    }
    const closing = (steps.at(-1) as AtifStep).extra.onbook;
    closing.observed ??= [];
    closing.observed.push({ id, at, model, compaction, ...(policy !== null && { policy }) });
    for (const text of delivered.get(id) ?? []) say("system", text, at, { kind: "reminder" });
    if (action) Object.assign(say("agent", action.text, action.at, {}), fieldsOfAction(action));
  }
  return steps;
}

function checkOf({
  checkId,
  toolCalls,
  heldMs,
  costUsd,
  withheldCostUsd,
  deliveredTo,
  ...rest
}: ExportedCheck): object {
  return {
    check_id: checkId,
    ...rest,
    tool_calls: toolCalls.map(callOf),
    held_ms: heldMs,
    cost_usd: costUsd,
    withheld_cost_usd: withheldCostUsd,
    delivered: deliveredTo !== null,
  };
}

function extraOf({ toolCallId, failed, exitCode }: ObservationPart): StepExtra {
  return {
    tool_call_id: toolCallId ?? undefined,
    failed: failed || undefined,
    exit_code: exitCode ?? undefined,
  };
}

/** ATIF lets a result name only a call of its own step. */
function resultOf(part: ObservationPart, calls: Set<string>): object {
  return {
    source_call_id: part.toolCallId !== null && calls.has(part.toolCallId) ? part.toolCallId : undefined,
    content: part.text,
    extra: { is_error: part.failed || undefined, onbook: extraOf(part) },
  };
}

function fieldsOfAction(action: NonNullable<WholeStep["action"]>): object {
  const onbook: StepExtra = {
    action: {
      id: action.actionId,
      reply_id: action.replyId ?? undefined,
      stop_reason: action.stopReason ?? undefined,

      latency_ms: action.latencyMs ?? undefined,
    },
  };
  return {
    model_name: action.model ?? undefined,
    reasoning_content: action.reasoning ?? undefined,
    tool_calls: action.toolCalls.length > 0 ? action.toolCalls.map(callOf) : undefined,
    metrics: metricsOf(action),
    extra: { onbook },
  };
}

/** ATIF's arguments are an object. The model's own text is kept wherever the object would not give it back. */
function callOf({ id, name, arguments: text }: ToolCall): object {
  const value = objectIn(text) ?? { input: text };
  const extra = JSON.stringify(value) === text ? undefined : { onbook: { arguments: text } };
  return { tool_call_id: id, function_name: name, arguments: value, extra };
}

function objectIn(text: string): object | null {
  try {
    const value: unknown = JSON.parse(text);
    // Writing it once here finds a nesting too deep to write later.
    return isFields(value) && JSON.stringify(value) ? value : null;
  } catch {
    return null;
  }
}

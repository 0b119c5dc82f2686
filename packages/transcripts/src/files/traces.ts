import { type EventOf, makeEvent } from "@onbook/schemas";
import { OnbookError } from "@onbook/service";
import { callsIn, UnreadCalls } from "../traces/calls.ts";
import { spansIn } from "../traces/otlp.ts";
import { historyActionId, TracedRuns, type TraceEvent } from "../traces/runs.ts";
import type { RecordFormat } from "./format.ts";
import type { Output } from "./recording.ts";

/** A run's events, kept until the file ends, since any later line may hold one of its spans. */
interface CollectedRun {
  started: EventOf<"RunStarted">;
  steps: Map<string, { observed: EventOf<"StepObserved">; attempts: Map<string, EventOf<"StepActed">> }>;
}

/** OTLP export requests: one as a document, or one a line as the OpenTelemetry Collector's file exporter writes them. */
export const traces: RecordFormat = {
  // The Collector can write all three signals to one file.
  matches: (record) => "resourceSpans" in record || "resourceLogs" in record || "resourceMetrics" in record,
  open(output) {
    const traced = new TracedRuns();
    const unread = new UnreadCalls();
    const runs = new Map<string, CollectedRun>();
    return {
      read(record): void {
        for (const call of callsIn(spansIn(record), unread)) {
          const placed = traced.place(call);
          for (const event of placed ? traced.eventsOf(placed) : []) collect(runs, event);
        }
      },
      end(): void {
        if (runs.size === 0 && unread.count > 0) throw new OnbookError(`${unread.message}.`);
        if (runs.size === 0) output.notice("these traces hold no model call of an agent");
        if (unread.count > 0) output.notice(unread.message);
        for (const run of runs.values()) emit(run, output);
      },
    };
  },
};

function collect(runs: Map<string, CollectedRun>, event: TraceEvent): void {
  if (event.type === "RunStarted") {
    if (!runs.has(event.runId)) runs.set(event.runId, { started: event, steps: new Map() });
    return;
  }
  const steps = runs.get(event.runId)?.steps;
  const step = steps?.get(event.stepId);
  if (event.type === "StepObserved")
    steps?.set(event.stepId, step ?? { observed: event, attempts: new Map() });
  else if (step && !step.attempts.has(event.actionId)) {
    if (event.error === null) step.attempts.delete(historyActionId(event.stepId));
    step.attempts.set(event.actionId, event);
  }
}

function emit({ started, steps }: CollectedRun, output: Output): void {
  const recording = output.serial();
  let last = started.at;
  output.emit(started, recording);
  for (const { observed, attempts } of steps.values()) {
    const inOrder = [...attempts.values()].sort((a, b) => a.at - b.at);
    // A step that was first met in a later call's history has that call's time until its own span is read.
    const [first] = inOrder;
    const at = first ? first.at - (first.latencyMs ?? 0) : observed.at;
    // Reviews of an old trace do not belong in it.
    output.emit({ ...observed, at, traceparent: null }, recording);
    for (const attempt of inOrder) output.emit(attempt, recording);
    last = Math.max(last, inOrder.at(-1)?.at ?? observed.at);
  }
  output.emit(makeEvent("RunEnded", { runId: started.runId, at: last, reason: "finished" }), recording);
}

import { type FailurePatterns, markFailures } from "@onbook/memory/failure";
import { type EventOf, FLEET, makeEvent } from "@onbook/schemas";
import { LRUCache } from "lru-cache";
import { taskOf } from "../api/conversation.ts";
import { countOf } from "../api/json.ts";
import { idFrom } from "../files/recording.ts";
import { hashOf } from "../ids.ts";
import type { TracedCall } from "./calls.ts";
import { type HashedStep, historyOf, randomCallIds } from "./history.ts";
import { traceparentIn } from "./traceparent.ts";

export type TraceEvent = EventOf<"RunStarted" | "StepObserved" | "StepActed">;

/** A call, with the run that it belongs to. */
export interface PlacedCall {
  runId: string;
  call: TracedCall;
  history: HashedStep[];
}

/** The id of an action that is known only from the history of a later call. It has no usage and no time of its own. */
export function historyActionId(stepId: string): string {
  return hashOf(stepId, "history");
}

/** A first reply that is shorter may well be given to two agents with the same prompt. */
const MIN_DISTINCT_TEXT = 80;
const MAX_REMEMBERED = 200_000;

/**
 * Turns traced model calls into the events of their runs.
 *
 * Every call holds the history before it, and ids are hashes of that history. So a call that comes early brings the
 * steps before it, in order, and their own spans later add only what a history lacks, such as tokens.
 */
export class TracedRuns {
  readonly #scope: string;
  readonly #failurePatterns: FailurePatterns | undefined;
  /** The steps that were emitted, and whether each has its action. */
  readonly #steps = new LRUCache<string, { acted: boolean }>({
    maxSize: MAX_REMEMBERED,
    sizeCalculation: () => 1,
  });
  /** The run of each tool call with a random id. */
  readonly #runOfCall = new LRUCache<string, string>({ maxSize: MAX_REMEMBERED, sizeCalculation: () => 1 });

  /** Equal histories in different scopes get different run ids. */
  constructor(scope = "", failurePatterns?: FailurePatterns) {
    this.#failurePatterns = failurePatterns;
    this.#scope = scope;
  }

  /** Null for a call with no conversation id, no earlier reply and none of its own: nothing tells its run yet. */
  place(call: TracedCall): PlacedCall | null {
    const history = historyOf(call);
    const runId = this.#runIdOf(call, history);
    return runId === null ? null : { runId, call, history };
  }

  /** Whether all the steps before this call's own are known to have been emitted. */
  knowsHistoryOf(placed: PlacedCall): boolean {
    return this.#firstNewStep(placed) === placed.history.length - 1;
  }

  /** Takes note of a step that another process has emitted. */
  remember(stepId: string, acted: boolean): void {
    if (!this.#steps.get(stepId)?.acted) this.#steps.set(stepId, { acted });
  }

  /** The events that the call adds. Those of a span that comes twice have the same ids. */
  eventsOf(placed: PlacedCall): TraceEvent[] {
    const { runId, call, history } = placed;
    const at = call.span.start;
    const traceparent = traceparentIn(`00-${call.span.traceId}-${call.span.spanId}-01`);
    const ids = history.map(({ before }) => hashOf(runId, before));
    const first = this.#firstNewStep(placed);
    const events: TraceEvent[] = [];
    if (first === 0 && !this.#steps.has(ids[0] as string)) {
      const { policy, labels } = call;
      events.push(
        makeEvent("RunStarted", { runId, at, task: taskOf(call.exchanges), policy, labels, origin: "trace" }),
      );
    }
    for (const [index, { observation: reported, action }] of history.entries()) {
      if (index < first) continue;
      const step = { runId, at, stepId: ids[index] as string };
      const known = this.#steps.get(step.stepId);
      if (!known) {
        const previousStepId = ids[index - 1] ?? null;
        const observation = markFailures(reported, history[index - 1]?.action ?? null, this.#failurePatterns);
        const model = call.requestedModel;
        events.push(
          makeEvent("StepObserved", {
            ...step,
            previousStepId,
            observation,
            model,
            imported: true,
            traceparent,
          }),
        );
      }
      const said = {
        text: action?.text ?? "",
        reasoning: action?.reasoning ?? null,
        toolCalls: action?.toolCalls ?? [],
      };
      const isOwn = index === history.length - 1;
      if (!isOwn)
        events.push(makeEvent("StepActed", { ...step, ...said, actionId: historyActionId(step.stepId) }));
      else if (action || call.span.error)
        events.push(makeEvent("StepActed", { ...step, ...said, ...attemptOf(call, step.stepId) }));
      this.remember(step.stepId, !isOwn || (action !== null && call.span.error === null));
      for (const id of randomCallIds(action)) this.#runOfCall.set(hashOf(id), runId);
    }
    return events;
  }

  #firstNewStep({ runId, history }: PlacedCall): number {
    const isEmitted = ({ before, action }: HashedStep): boolean =>
      this.#steps.get(hashOf(runId, before))?.acted ||
      // After a summary, a known action follows an observation that no call was ever given in that place.
      randomCallIds(action).some((id) => this.#runOfCall.get(hashOf(id)) === runId);
    return history.slice(0, -1).findLastIndex(isEmitted) + 1;
  }

  #runIdOf({ conversationId, span }: TracedCall, history: HashedStep[]): string | null {
    if (conversationId && conversationId !== FLEET) return idFrom(conversationId);
    // This finds the run of a history that has lost its beginning.
    for (const { toolCallId } of history.flatMap(({ observation }) => observation).reverse()) {
      const runId = toolCallId && this.#runOfCall.get(hashOf(toolCallId));
      if (runId) return runId;
    }
    const [opening] = history;
    if (!opening?.action) return null;
    const { text, toolCalls } = opening.action;
    const isDistinct =
      toolCalls.length > 0 ? randomCallIds(opening.action).length > 0 : text.length >= MIN_DISTINCT_TEXT;
    // A span with no parent is a trace of its own, so its trace id says nothing of the run.
    const trace = isDistinct || !span.hasParent ? "" : span.traceId;
    return `trace-${hashOf(this.#scope, opening.after, trace).slice(0, 20)}`;
  }
}

type Attempt = Omit<
  EventOf<"StepActed">,
  "type" | "runId" | "stepId" | "text" | "reasoning" | "toolCalls" | "costUsd"
>;

function attemptOf({ span, reply, replyId, model, usage, stopReason }: TracedCall, stepId: string): Attempt {
  // Where a framework and its SDK are both instrumented, two spans describe one reply.
  const identity = randomCallIds(reply).join() || replyId || `${span.traceId}:${span.spanId}`;
  return {
    at: span.end,
    actionId: hashOf(stepId, identity),
    replyId: replyId && idFrom(replyId),
    model,
    usage,
    latencyMs: countOf(span.end - span.start),
    stopReason,
    error: span.error,
  };
}

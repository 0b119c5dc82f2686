import { commandsOf } from "@onbook/memory";
import type { ObservationPart } from "@onbook/schemas";
import { type Action, hashOf } from "@onbook/transcripts";
import type { Call } from "../read/call.ts";
import { stepIdOf } from "../read/history.ts";
import { droppedKeyIn, newestKeysIn, windowKeyIn } from "./lookup-keys.ts";
import type { RunHistory } from "./run-history.ts";

/** Where a call stands among its run's steps. */
export interface PlacedStep {
  stepId: string;
  previousStepId: string | null;
  /** Whether the history was compacted since the previous step. */
  compaction: boolean;
  /** What is new to the run at this step. */
  observation: ObservationPart[];
  /** The reply before it, if the request holds that. */
  previousAction: Action | null;
}

type Replies = Pick<RunHistory, "last" | "newestKeys" | "stepOf">;

/** Decides which step of its run a call is: a new one, or another attempt at one. */
export class StepOrder {
  /** Whether the run has asked for a summary since its last step. */
  compacting = false;
  readonly #replies: Replies;
  readonly #answered = new Set<string>();
  /** The newest step that this gateway saw answered. */
  #newestHere: string | null = null;
  /** A step that was asked of a history that the provider keeps, and has no answer yet. */
  #openDelta: (Pick<PlacedStep, "stepId" | "previousStepId"> & { said: string }) | null = null;

  constructor(replies: Replies) {
    this.#replies = replies;
  }

  /** `knownId` is the id that the step already has, from a hook. */
  place(runId: string, call: Call, knownId: string | null): PlacedStep {
    const { last } = this.#replies;
    const stepOf = (key: string | null): string | null => this.#replies.stepOf(key);
    const { compacting } = this;
    this.compacting = false;
    let stepId = knownId ?? stepIdOf(runId, call.last.before);
    const { observation } = call.last;

    const dropped = stepOf(droppedKeyIn(call));
    if (dropped)
      return {
        stepId,
        previousStepId: dropped,
        compaction: false,
        observation: observation.slice(-1),
        previousAction: null,
      };

    const previous = call.steps.at(-2);
    const hasSlid = this.#hasSlid(call);
    // In a loop, a window comes to hold the very same steps again, and its hash no longer tells them apart.
    if (hasSlid && last && this.#answered.has(stepId) && isAgentLoop(call))
      stepId = hashOf(stepId, last.stepId);
    const direct = hasSlid ? null : stepOf(previous ? previous.key : call.continues);
    let previousStepId = direct;
    let compaction = compacting && !direct;
    if (!direct && last) {
      compaction ||= !call.isDelta && call.steps.length < last.depth;
      const edited = previous?.action && !hasSlid && newestKeysIn(call).map(stepOf).find(Boolean);
      // A history that has grown by more than a step was answered elsewhere in between.
      const elsewhere =
        previous && !compaction && call.steps.length > last.depth + 1 && stepIdOf(runId, previous.before);
      previousStepId = edited || elsewhere || last.stepId;
    }

    const open = this.#openDelta;
    const said = call.isDelta || open ? hashOf(...observation.map((part) => part.text)) : "";
    // When the provider has lost the history, the client sends it in full: another attempt at the same step.
    if (open?.said === said && !call.isDelta) ({ stepId, previousStepId } = open);
    if (call.isDelta) this.#openDelta = { stepId, previousStepId, said };
    return {
      stepId,
      previousStepId: previousStepId === stepId ? null : previousStepId,
      compaction,
      observation,
      previousAction: previous?.action ?? null,
    };
  }

  noteAnswer(stepId: string): void {
    this.#answered.add(stepId);
    this.#newestHere = stepId;
    this.#openDelta = null;
  }

  /** Whether the call ends in the run's newest reply, with earlier steps left out. */
  #hasSlid(call: Call): boolean {
    const { last, newestKeys } = this.#replies;
    if (last?.stepId !== this.#newestHere || newestKeys.includes(call.replies.at(-1)?.key ?? ""))
      return false;
    return newestKeys.includes(windowKeyIn(call) ?? "");
  }
}

/** A request that comes twice may also be a retry. One short exchange with a person is too little to say otherwise. */
function isAgentLoop({ replies, last }: Call): boolean {
  const wasRun = commandsOf(replies.at(-1)?.action ?? null).length > 0;
  return replies.length > 1 || wasRun || last.observation.some((part) => part.speaker === "tool");
}

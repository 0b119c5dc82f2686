import type { OnbookEvent } from "@onbook/schemas";
import { digestObservation, hashOf, randomIdOf, type StepDigest, withAction } from "@onbook/transcripts";

/** What is kept of a recorded run between the two readings of its file: its ids, counts and hashes, and no text. */
export interface Outline {
  /** The run id that the file gives it. */
  id: string;
  parent: string | null;
  /** `mark` is the `stepIdHash` of the last step that both share, where the file says. */
  forkedFrom: { runId: string; mark: number | null } | null;
  /** The `stepIdHash` of each step, in order. */
  marks: number[];
  digests: StepDigest[];
  lastStepId: string | null;
  /** The random id of its first reply, or of that reply's first tool call. */
  firstReplyId: string | null;
  /** The step of its newest action. */
  actedIn: string | null;
  steps: number;
  toolCalls: number;
  endedAt: number;
  hasOutcome: boolean;
  isTraced: boolean;
  /** Whether the user went back somewhere in its file, so that an earlier import may have read the steps otherwise. */
  isRewound: boolean;
}

/** Stands for a step's id in 8 bytes, where the id takes over 100. */
export function stepIdHash(stepId: string): number {
  return Number.parseInt(hashOf(stepId).slice(0, 13), 16);
}

export function emptyOutline(id: string): Outline {
  return {
    id,
    parent: null,
    forkedFrom: null,
    marks: [],
    digests: [],
    lastStepId: null,
    firstReplyId: null,
    actedIn: null,
    steps: 0,
    toolCalls: 0,
    endedAt: 0,
    hasOutcome: false,
    isTraced: false,
    isRewound: false,
  };
}

export function addToOutline(outline: Outline, event: OnbookEvent): void {
  const { marks, digests } = outline;
  if (event.type === "RunStarted") {
    const fork = event.forkedFrom;
    outline.parent ??= event.parentRunId;
    outline.forkedFrom ??= fork && {
      runId: fork.runId,
      mark: fork.stepId === null ? null : stepIdHash(fork.stepId),
    };
    outline.isTraced = event.origin === "trace";
  } else if (event.type === "StepObserved") {
    marks.push(stepIdHash(event.stepId));
    digests.push(digestObservation(event.observation));
    outline.lastStepId = event.stepId;
  } else if (event.type === "StepActed" && event.error === null) {
    const index = marks.lastIndexOf(stepIdHash(event.stepId));
    if (index >= 0) digests[index] = withAction(digests[index] as StepDigest, event);
    if (index === 0) outline.firstReplyId = randomIdOf(event);
    if (event.stepId === outline.actedIn) return;
    outline.actedIn = event.stepId;
    outline.steps += 1;
    outline.toolCalls += event.toolCalls.length;
  } else if (event.type === "RunEnded") {
    // An array that grew has room to spare, which adds up over many short runs.
    if (marks.length < 100) Object.assign(outline, { marks: marks.slice(), digests: digests.slice() });
    outline.actedIn = null;
    outline.endedAt = event.at;
  } else if (event.type === "OutcomeReported") outline.hasOutcome = true;
}

import type { StepActed } from "@onbook/schemas";
import { foldRun, newRun, type RunSnapshot, type SeenInRun, type StepsRecord } from "@onbook/store";
import { sharedPolicy } from "./policies.ts";

/**
 * A run's latest steps: a snapshot from the tables, with the records since then folded into it.
 * Records can be folded only while `seen` is set. Until then they are buffered, or left for the next snapshot.
 */
export interface Window extends RunSnapshot {
  buffered: StepsRecord[];
  /** The offset after the last record that was dropped from the buffer. The next snapshot must reach it. */
  droppedThrough: number;
}

/** The most steps without a verdict, and the most buffered records, that a run keeps in memory. */
export const MOST_PENDING = 1024;

export function emptyWindow(runId: string): Window {
  const snapshot = { run: newRun(runId, 0, 0), next: 0, forgotten: false, target: 0, settings: null };
  return { ...snapshot, steps: [], seen: null, buffered: [], droppedThrough: 0 };
}

/** The offset after the last record that the window has taken, whatever it did with it. */
export function receivedThrough({ next, droppedThrough, buffered }: Window): number {
  return Math.max(next, droppedThrough, (buffered.at(-1)?.offset ?? -1) + 1);
}

export function dropBuffer(window: Window): Window {
  return { ...window, buffered: [], droppedThrough: receivedThrough(window) };
}

/** `covered` is the last step that has a verdict. */
export function withRecord(window: Window, record: StepsRecord, covered: number): Window {
  if (record.offset < window.next) return window;
  if (record.event.type === "RunForgotten") return { ...window, next: record.offset + 1, forgotten: true };
  if (window.seen && window.run.observed - covered < MOST_PENDING) return fold(window, window.seen, record);
  const buffering = { ...window, seen: null, buffered: [...window.buffered, record] };
  return buffering.buffered.length > MOST_PENDING ? dropBuffer(buffering) : buffering;
}

export function withSnapshot(window: Window, snapshot: RunSnapshot, covered: number): Window {
  const [first = 0, last = 0] = [snapshot.steps[0]?.number, snapshot.steps.at(-1)?.number];
  const loaded: Window = {
    buffered: [],
    droppedThrough: window.droppedThrough,
    ...snapshot,
    run: { ...snapshot.run, policy: sharedPolicy(snapshot.run.policy) },
    forgotten: snapshot.forgotten || window.forgotten,
    steps: [
      ...window.steps.filter((step) => step.number < first),
      ...snapshot.steps.map((step) => (step.policy ? { ...step, policy: sharedPolicy(step.policy) } : step)),
      ...window.steps.filter((step) => step.number > last),
    ],
    seen: snapshot.next < window.droppedThrough ? null : snapshot.seen,
  };
  return window.buffered.reduce((result, record) => withRecord(result, record, covered), loaded);
}

function fold(before: Window, seen: SeenInRun, { offset, event }: StepsRecord): Window {
  const shared = event.type === "RunStarted" ? { ...event, policy: sharedPolicy(event.policy) } : event;
  const folded = foldRun(before.run, shared, {
    hasStep: (stepId) => seen.steps.includes(stepId),
    hasAttempt: (stepId, actionId) => seen.attempts.includes(`${stepId}\n${actionId}`),
  });
  const window = { ...before, next: offset + 1, run: folded?.run ?? before.run };
  if (folded && event.type === "StepActed") return withAction(window, seen, event);
  if (!folded || event.type !== "StepObserved") return window;

  const { stepId: id, observation, compaction, imported, traceparent } = event;
  const number = folded.run.observed;
  const policy = sharedPolicy(event.policy) ?? window.steps.at(-1)?.policy ?? null;
  const action = seen.earlyActions.findLast((early) => early.stepId === id)?.action ?? null;
  return {
    ...window,
    target: imported ? number : window.target,
    steps: [
      ...window.steps,
      {
        number,
        id,
        offset,
        observedAt: event.at,
        late: folded.late,
        policy,
        imported,
        traceparent,
        observation,
        compaction,
        action,
      },
    ],
    seen: {
      ...seen,
      steps: [...seen.steps, id],
      earlyActions: seen.earlyActions.filter((early) => early.stepId !== id),
    },
  };
}

/** A step's action is its last attempt without an error. */
function withAction(window: Window, before: SeenInRun, event: StepActed): Window {
  const { stepId, text, reasoning, toolCalls } = event;
  const seen = { ...before, attempts: [...before.attempts, `${stepId}\n${event.actionId}`] };
  if (event.error !== null) return { ...window, seen };
  const action = { text, reasoning, toolCalls };
  if (!seen.steps.includes(stepId)) {
    const earlyActions = [...seen.earlyActions, { stepId, action }].slice(-MOST_PENDING);
    return { ...window, seen: { ...seen, earlyActions } };
  }
  const steps = window.steps.map((step) => (step.id === stepId ? { ...step, action } : step));
  return { ...window, seen, steps };
}

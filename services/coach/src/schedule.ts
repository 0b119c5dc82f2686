// The state machine of one run: `decide` takes a state and an event, and gives the next state and the effects to carry
// out. It does no I/O and reads no clock. `RunDriver` carries out the effects, and feeds their results back as events.
import type { StepsRecord } from "@onbook/store";
import { checkProposal, checkRecordedAction, finishCheck } from "./checking.ts";
import { finishDigest, planDigest } from "./digesting.ts";
import { landCommand, landFork } from "./land.ts";
import { readFork, readRun, startReading } from "./loading.ts";
import { finishReview, planReview, startReview } from "./reviewing.ts";
import { afterLoading } from "./shrinking.ts";
import { hasStepsToLoad, isBacklog, nextWork, type RunState } from "./state.ts";
import { type Effect, type Environment, type RunEvent, type Transition, write } from "./transition.ts";
import { withRecord, withSnapshot } from "./window.ts";

/** Whether the partition's committed offset may not pass this record until the run releases it. */
export function holdsOffset({ event }: StepsRecord): boolean {
  if (event.type === "StepObserved") return !event.imported;
  return ["ActionProposed", "EntryAddRequested", "EntryDeleteRequested"].includes(event.type);
}

/** Each gives the next thing that a run does of its own accord, or null. Earlier ones go first. */
const MOVES = [
  readFork,
  applyCommand,
  checkProposal,
  checkRecordedAction,
  planReview,
  readRun,
  releaseSteps,
  planDigest,
];

export function decide(before: RunState, event: RunEvent, environment: Environment): Transition {
  let state = before;
  const effects: Effect[] = [];
  for (let next: Transition | null = react(state, event, environment); next; ) {
    state = next.state;
    effects.push(...next.effects);
    next = null;
    for (const move of MOVES) next ??= move(state, environment);
  }
  return { state, effects };
}

/** `busy` while an effect is outstanding. Otherwise `resting` if the run is worth keeping in memory, or `finished`. */
export function statusOf(state: RunState): "busy" | "resting" | "finished" {
  const { run, seen, buffered, forgotten } = state.window;
  if (state.reading || state.checking > 0 || state.review.phase !== "idle") return "busy";
  if (state.digesting.phase === "running") return "busy";
  if (forgotten || state.holdsForgottenCopies) return "finished";
  // A new run's start is kept for its first step, which can then be reviewed before the tables have either.
  if (!state.loaded)
    return buffered.every(({ event }) => event.type === "RunStarted") ? "resting" : "finished";
  return seen && run.ended_at === null && !isBacklog(state) ? "resting" : "finished";
}

function react(state: RunState, event: RunEvent, environment: Environment): Transition {
  const only = (changes: Partial<RunState>): Transition => ({ state: { ...state, ...changes }, effects: [] });
  switch (event.type) {
    case "received":
      return only(event.records.reduce(receive, state));
    case "backlogFound":
      return state.loaded || state.reading ? only({}) : startReading(state);
    case "runRead": {
      const window = withSnapshot(state.window, event.snapshot, (event.progress ?? state).covered);
      const read = only({ ...event.progress, window, loaded: true, reading: null });
      return event.progress ? afterLoading(read.state) : read;
    }
    case "forkRead": {
      const read = only({ reading: null });
      return event.bank ? write(landFork(read.state, event.from.runId, event.bank, environment.now)) : read;
    }
    case "slotGranted":
    case "slotRefused":
      return startReview(state, event.type === "slotGranted", environment);
    case "reviewed":
      return finishReview(state, event, environment);
    case "digested":
      return finishDigest(state, event.result, event.latencyMs, environment);
    case "checked":
      return finishCheck(state, event.job, event.check, event.latencyMs, environment);
  }
}

function receive(before: RunState, record: StepsRecord): RunState {
  const { offset, event } = record;
  const state = { ...before, window: withRecord(before.window, record, before.covered) };
  if (event.type === "EntryAddRequested" || event.type === "EntryDeleteRequested") {
    return { ...state, commands: [...state.commands, { offset, event }] };
  }
  if (event.type === "CopiesForgotten") return { ...state, holdsForgottenCopies: true };
  if (event.type === "ActionProposed")
    return { ...state, proposals: [...state.proposals, { offset, event }] };
  return holdsOffset(record) ? { ...state, heldSteps: [...state.heldSteps, offset] } : state;
}

/** Operators' edits are applied between reviews, and once each, however often they are in the log. */
function applyCommand(state: RunState, { now }: Environment): Transition | null {
  const [command, ...commands] = state.commands;
  if (!command || !state.loaded || state.reading === "fork" || state.review.phase === "running") return null;
  const release: Effect = { type: "release", offsets: [command.offset] };
  if (state.window.forgotten || state.appliedCommands.includes(command.event.commandId)) {
    return { state: { ...state, commands }, effects: [release] };
  }
  const applied = write(landCommand({ ...state, commands }, command.event, now));
  return { ...applied, effects: [...applied.effects, release] };
}

/** A step stops holding the offset once it has its verdict, or turns out to be a repeat, forgotten or backlog. */
function releaseSteps(state: RunState): Transition | null {
  const { window, heldSteps } = state;
  if (!state.loaded) return null;
  const unloaded = hasStepsToLoad(state) ? (window.steps.at(-1)?.offset ?? 0) + 1 : window.next;
  const firstOpen = isBacklog(state) ? window.next : (nextWork(state)?.steps[0]?.offset ?? unloaded);
  const offsets = heldSteps.filter((offset) => window.forgotten || offset < firstOpen);
  if (offsets.length === 0) return null;
  return {
    state: { ...state, heldSteps: heldSteps.slice(offsets.length) },
    effects: [{ type: "release", offsets }],
  };
}

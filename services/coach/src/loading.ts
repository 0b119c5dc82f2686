// The moves of a run's state machine that read the tables.
import { hasStepsToLoad, nextWork, type RunState } from "./state.ts";
import type { Effect, Transition } from "./transition.ts";
import { dropBuffer, receivedThrough } from "./window.ts";

/** The tables are read to load a run, and to page through one that has more pending steps than memory holds. */
export function readRun(state: RunState): Transition | null {
  const { window } = state;
  if (state.reading || window.seen) return null;
  if (!state.loaded)
    return state.heldSteps.length + state.commands.length + state.proposals.length > 0
      ? startReading(state)
      : null;
  const needsPage = hasStepsToLoad(state) && !nextWork(state);
  return !window.forgotten && (needsPage || receivedThrough(window) > window.next)
    ? startReading(state)
    : null;
}

/** A first load keeps its buffered records, to fold them into whatever the tables hold so far. */
export function startReading(state: RunState): Transition {
  const window = state.loaded ? dropBuffer(state.window) : state.window;
  const covered = state.loaded ? state.covered : null;
  const effects: Effect[] = [{ type: "readRun", covered, through: window.droppedThrough }];
  return { state: { ...state, window, reading: "run" }, effects };
}

/** A fork starts with a copy of the bank that its parent had at the branch. */
export function readFork(state: RunState): Transition | null {
  const { forked_from_run: runId, forked_from_step: stepId, owner } = state.window.run;
  if (
    runId === null ||
    state.forkRead ||
    state.sequence > 0 ||
    state.reading ||
    state.review.phase !== "idle"
  )
    return null;
  const effects: Effect[] = [{ type: "readFork", from: { runId, stepId }, owner }];
  return { state: { ...state, reading: "fork", forkRead: true }, effects };
}

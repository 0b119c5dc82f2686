// The moves of a run's state machine that cut its old steps down to what later reviews need of them.
import type { LoggedStep } from "@onbook/store";
import { isBacklog, type RunState, viewThrough } from "./state.ts";
import type { Environment, Transition } from "./transition.ts";

/** Shrinking more steps than this takes longer than a review by rules. */
const MOST_SHRUNK_AT_ONCE = 32;

function withHistory(state: RunState, history: LoggedStep[]): RunState {
  const pending = state.window.steps.filter((step) => step.number > state.covered);
  return { ...state, window: { ...state.window, steps: [...history, ...pending] } };
}

export function shrinkHistory(state: RunState, environment: Environment): RunState {
  const view = viewThrough(state, state.covered);
  let { steps } = view;
  try {
    steps = environment.agentFor(state.window.settings).shrink(view);
  } catch {
    // A replay's settings are bad, which its failed reviews say.
  }
  // `shrink` keeps the fields of a step that it does not know.
  return withHistory({ ...state, shrinksLater: false }, steps as LoggedStep[]);
}

/**
 * The tables give steps whole. After a takeover many agents are waiting at once, so a long live run is shrunk a moment later,
 * and its verdicts come first.
 */
export function afterLoading(state: RunState): Transition {
  const covered = state.window.steps.filter((step) => step.number <= state.covered);
  if (isBacklog(state) || covered.length <= MOST_SHRUNK_AT_ONCE) return { state, effects: [] };
  return { state: { ...state, shrinksLater: true }, effects: [{ type: "shrinkLater" }] };
}

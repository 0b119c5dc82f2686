import { type Check, PASSING_CAUSES, type Review } from "@onbook/memory";
import type { RunState } from "./state.ts";
import type { Transition } from "./transition.ts";

/** Leaves a backlog's step open if its review or check met a cause that passes. Otherwise null: the result stands. */
export function postpone(state: RunState, attempt: Review | Check): Transition | null {
  const { reason, reasonCode } = attempt;
  if (reason === null || reasonCode === null || !PASSING_CAUSES.includes(reasonCode)) return null;
  // A replay's own settings cannot be changed, so nobody could mend a wrong name there.
  if (reasonCode === "model-not-found" && "memoryModel" in JSON.parse(state.window.settings ?? "{}"))
    return null;
  return {
    state: { ...state, postponed: true },
    effects: [{ type: "postpone", cause: { reason, reasonCode }, attempt }],
  };
}

// The moves of a run's state machine that take a review from `idle` through `queued` and `running` to its verdict.
import type { Review } from "@onbook/memory";
import { messageOf } from "@onbook/service";
import { landReview, type Outcome, unreviewed } from "./land.ts";
import { postpone } from "./postponing.ts";
import { shrinkHistory } from "./shrinking.ts";
import {
  lastStepDue,
  lastStepOf,
  nextWork,
  type RunState,
  runInfoOf,
  viewBefore,
  type Work,
} from "./state.ts";
import { type Effect, type Environment, type Transition, write } from "./transition.ts";
import { MOST_PENDING } from "./window.ts";

export function planReview(state: RunState, environment: Environment): Transition | null {
  const work = state.review.phase !== "idle" || state.reading === "fork" ? null : nextWork(state);
  // A backlog does one thing at a time, and its checks come first.
  if (!work || (work.backlog && (state.checking > 0 || state.postponed))) return null;
  const conclude = (trigger: string, review: Review): Transition =>
    giveVerdict(state, work, { trigger, review, latencyMs: 0 }, environment);
  try {
    const plan = environment.agentFor(state.window.settings).plan(viewBefore(state, lastStepOf(work)));
    if ("skip" in plan) return conclude("none", unreviewed("skipped", plan.skip, plan.reasonCode));
    if (!work.backlog && lastStepDue(state) - state.covered > MOST_PENDING) {
      return skipAsOverloaded(state, work, plan.trigger, environment);
    }
    const effects: Effect[] = [{ type: "requestSlot", backlog: work.backlog }];
    return { state: { ...state, review: { phase: "queued", trigger: plan.trigger } }, effects };
  } catch (error) {
    return conclude("error", unreviewed("failed", messageOf(error), "other"));
  }
}

/** Rules and recordings have no prompt. The review has been planned, so its settings are good. */
function callsModel(state: RunState, { agentFor }: Environment): boolean {
  return agentFor(state.window.settings).settingsFor(runInfoOf(state)).promptVersion !== "none";
}

/** Steps that came while the run waited for its slot join the review. */
export function startReview(state: RunState, hasSlot: boolean, environment: Environment): Transition {
  const work = nextWork(state);
  if (!work || state.review.phase !== "queued")
    return { state: { ...state, review: { phase: "idle" } }, effects: [] };
  const { trigger } = state.review;
  if (!hasSlot) return skipAsOverloaded(state, work, trigger, environment);
  // A model's review would hold the whole steps for as long as its call takes.
  const ready =
    state.shrinksLater && callsModel(state, environment) ? shrinkHistory(state, environment) : state;
  return {
    state: { ...ready, review: { phase: "running", trigger, work } },
    effects: [{ type: "review", view: viewBefore(ready, lastStepOf(work)) }],
  };
}

export function finishReview(
  state: RunState,
  result: Omit<Outcome, "trigger">,
  environment: Environment,
): Transition {
  if (state.review.phase !== "running") return { state, effects: [] };
  const { work, trigger } = state.review;
  const postponed = work.backlog ? postpone({ ...state, review: { phase: "idle" } }, result.review) : null;
  return postponed ?? giveVerdict(state, work, { ...result, trigger }, environment);
}

function skipAsOverloaded(
  state: RunState,
  work: Work,
  trigger: string,
  environment: Environment,
): Transition {
  const review = unreviewed("skipped", "the coach is overloaded", "overloaded");
  return giveVerdict(state, work, { trigger, review, latencyMs: 0 }, environment);
}

function giveVerdict(state: RunState, work: Work, outcome: Outcome, environment: Environment): Transition {
  const { events, state: landed } = landReview(
    { ...state, review: { phase: "idle" } },
    work,
    outcome,
    environment,
  );
  return write({ events, state: landed.shrinksLater ? landed : shrinkHistory(landed, environment) });
}

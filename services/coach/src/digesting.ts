// The moves of a run's state machine that write its digest. They run beside its reviews, which never wait for them.
import {
  type Digested,
  nextSection,
  type Reason,
  type ReasonCode,
  type SectionPlan,
  withSection,
} from "@onbook/memory";
import { makeEvent } from "@onbook/schemas";
import { teamOfOwner } from "@onbook/service";
import { account, recordedCalls } from "./land.ts";
import { lastStepDue, lastStepOf, type RunState, runInfoOf } from "./state.ts";
import { type Environment, type Transition, write } from "./transition.ts";

const FIRST_PAUSE_MS = 1000;

/** A call that timed out may be billed. A refusal by a budget or the breaker, or a lack of room, costs nothing. */
function longestPauseMs({ reasonCode }: Reason): number {
  return reasonCode === "timeout" ? 900_000 : 30_000;
}

/** An attempt that did not reach the model. */
export function waiting(reason: string, reasonCode: ReasonCode): Digested {
  return { waitsFor: { reason, reasonCode }, calls: [], costUsd: 0 };
}

function keepsDigest(state: RunState, environment: Environment): boolean {
  try {
    return environment.agentFor(state.window.settings).keepsDigest(runInfoOf(state));
  } catch {
    // A replay's settings are bad, which its failed reviews say.
    return false;
  }
}

/** A section that had to wait is tried again at a later step, since only a later step's review would read it. */
export function planDigest(state: RunState, environment: Environment): Transition | null {
  const { digesting, window, covered, spent } = state;
  if (!state.loaded || window.forgotten || state.holdsForgottenCopies || state.postponed) return null;
  if (digesting.phase === "running") return null;
  if (digesting.phase === "paused" && (environment.now < digesting.until || covered === digesting.covered))
    return null;
  if (window.run.ended_at !== null && covered >= lastStepDue(state)) return null;
  const plan = nextSection(state.digest, state.read);
  if (!plan || !keepsDigest(state, environment)) return null;
  const pauseMs = digesting.phase === "paused" ? digesting.pauseMs : 0;
  return {
    state: { ...state, digesting: { phase: "running", plan, pauseMs } },
    effects: [{ type: "digest", run: runInfoOf(state), spent, plan }],
  };
}

export function finishDigest(
  state: RunState,
  result: Digested,
  latencyMs: number,
  { now }: Environment,
): Transition {
  const { digesting, covered } = state;
  if (digesting.phase !== "running") return { state, effects: [] };
  if ("content" in result) return land(state, digesting.plan, result, latencyMs, now);
  const pauseMs = Math.min(2 * digesting.pauseMs || FIRST_PAUSE_MS, longestPauseMs(result.waitsFor));
  return {
    state: { ...state, digesting: { phase: "paused", until: now + pauseMs, pauseMs, covered } },
    effects: [],
  };
}

function land(
  state: RunState,
  { layer, firstStep, lastStep }: SectionPlan,
  { content, reason, calls, ...paid }: Extract<Digested, { content: string }>,
  latencyMs: number,
  at: number,
): Transition {
  const { runId, generation, review } = state;
  const step = review.phase === "running" ? lastStepOf(review.work).number : state.covered;
  const section = { layer, firstStep, lastStep, content, step };
  // The log refuses a number that is not finite, and the section would then be paid for again and again.
  const costUsd = Number.isFinite(paid.costUsd) ? paid.costUsd : null;
  const event = makeEvent("DigestWritten", {
    ...{ runId, at, generation, ...section, reason, costUsd, latencyMs },
    team: teamOfOwner(state.window.run.owner),
    calls: recordedCalls(calls),
  });
  const digest = withSection(state.digest, section, state.read);
  return write({
    events: [event],
    state: { ...account(state, { calls, costUsd }, step, null), digest, digesting: { phase: "idle" } },
  });
}

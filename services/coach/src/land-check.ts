// Turns a check into the events that record and answer it.
import { type Check, type ReasonCode, withCheck } from "@onbook/memory";
import { makeEvent, type OnbookEvent } from "@onbook/schemas";
import { cut, teamOfOwner } from "@onbook/service";
import { account, LONGEST_TEXT, recordedCalls } from "./land.ts";
import { type CheckJob, type RunState, runInfoOf } from "./state.ts";
import type { Environment, Landing } from "./transition.ts";

/** An outcome that no model gave. */
export function unchecked(outcome: "skipped" | "failed", reason: string, reasonCode: ReasonCode): Check {
  return { outcome, reason, reasonCode, objection: null, cites: [], calls: [], costUsd: 0 };
}

export const OVERLOADED: Check = unchecked("skipped", "the coach is overloaded", "overloaded");

export function landCheck(
  state: RunState,
  job: CheckJob,
  check: Check,
  latencyMs: number,
  environment: Environment,
): Landing {
  const { runId, generation, window } = state;
  const { checkId, stepId, step, kind } = job;
  const [at, isLive] = [environment.now, job.offset !== null];
  const isMuted = isLive && (window.run.muted || window.forgotten) && check.outcome === "objected";
  const { outcome, reason } = isMuted
    ? { outcome: "suppressed" as const, reason: "the run is muted" }
    : check;
  const objection = check.objection === null ? null : cut(check.objection, LONGEST_TEXT);
  const spoken = outcome === "objected" ? objection : null;
  // The log refuses a number that is not finite, and the check would then be paid for again and again.
  const costUsd = Number.isFinite(check.costUsd) ? check.costUsd : null;

  const events: OnbookEvent[] = [
    makeEvent("CheckCompleted", {
      ...{
        runId,
        at,
        checkId,
        generation,
        stepId,
        step,
        kind,
        outcome,
        reason,
        objection,
        costUsd,
        latencyMs,
      },
      team: teamOfOwner(window.run.owner),
      reasonCode: check.reasonCode,
      cites: check.cites,
      lessonsSeen: check.lessonsSeen ?? [],
      settings: environment.agentFor(window.settings).settingsFor(runInfoOf(state)),
      calls: recordedCalls(check.calls),
    }),
  ];
  if (isLive) {
    const { owner } = window.run;
    events.push(
      makeEvent("CheckAnswered", { runId, at, checkId, stepId, outcome, objection: spoken, owner }),
    );
  }
  const passedChecks = withCheck(state.passedChecks, step, check);
  return { events, state: account({ ...state, passedChecks }, { ...check, costUsd }, step, spoken) };
}

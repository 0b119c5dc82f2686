// The moves of a run's state machine that check proposals. A check edits no bank, so it runs beside the run's review.
import { type Check, type Proposal, proposalAt, type ReasonCode } from "@onbook/memory";
import { type ActionProposed, LIVE } from "@onbook/schemas";
import type { LoggedStep } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import { landCheck, unchecked } from "./land-check.ts";
import { postpone } from "./postponing.ts";
import { type CheckJob, nextWork, type RunState, viewBefore } from "./state.ts";
import { type Environment, type Transition, write } from "./transition.ts";

/** Takes up the oldest proposal, as soon as the window has all that came before it. */
export function checkProposal(before: RunState, environment: Environment): Transition | null {
  const [record, ...proposals] = before.proposals;
  if (!record || !before.loaded || before.reading === "fork") return null;
  const { window } = before;
  if (!window.forgotten && window.next <= record.offset) return null;

  const state = { ...before, proposals };
  const { offset, event: proposal } = record;
  const { checkId, stepId, kind, heldUntil } = proposal;
  if (state.checked.includes(checkId)) return { state, effects: [{ type: "release", offsets: [offset] }] };

  const step = window.steps.findLast(({ id }) => id === stepId);
  const job: CheckJob = { checkId, stepId, step: step?.number ?? 0, kind, offset };
  const skip = (reason: string, code: ReasonCode): Transition =>
    finishCheck(markChecked(state, job), job, unchecked("skipped", reason, code), 0, environment);
  if (window.forgotten) return skip("the run is forgotten", "other");
  // Its gateway has decided already, so the check only records that.
  if (proposal.enforcedLessonId !== null)
    return finishCheck(markChecked(state, job), job, enforced(proposal), 0, environment);
  if (heldUntil !== null && heldUntil <= environment.now)
    return skip("the reply has been released", "too-late");
  if (step) return startCheck(state, job, step, proposal, heldUntil);
  return window.seen
    ? skip("its step is not among the run's latest", "other")
    : skip("the coach is overloaded", "overloaded");
}

/**
 * Checks the recorded action of the step that a backlog is about to review, so that a run with all its verdicts has all
 * its checks. The step before is looked at again, as its action may not have been in the log at its turn.
 */
export function checkRecordedAction(state: RunState, environment: Environment): Transition | null {
  const isFree = state.review.phase === "idle" && state.checking === 0 && state.reading !== "fork";
  const work = isFree ? nextWork(state) : null;
  if (!work?.backlog || state.postponed) return null;
  const { steps } = state.window;
  const index = steps.indexOf(work.steps[0] as LoggedStep);
  for (const step of steps.slice(Math.max(0, index - 1), index + 1)) {
    const checkId = `recorded-${hashOf(state.runId, state.generation, step.id)}`;
    if ((state.generation === LIVE && !step.imported) || state.checked.includes(checkId)) continue;
    const proposal = recordedProposal(state, step, environment);
    if (!proposal) continue;
    const job = { checkId, stepId: step.id, step: step.number, kind: proposal.kind, offset: null };
    return startCheck(state, job, step, proposal, null);
  }
  return null;
}

/** What a gateway would have proposed at this step. */
function recordedProposal(state: RunState, step: LoggedStep, environment: Environment): Proposal | null {
  try {
    const agent = environment.agentFor(state.window.settings);
    return step.action && proposalAt(agent, viewBefore(state, step), step.action);
  } catch {
    // A replay's settings are bad, which the failed review of this step will say.
    return null;
  }
}

function enforced({ enforcedLessonId, enforcedObjection }: ActionProposed): Check {
  const cites = enforcedLessonId === null ? [] : [enforcedLessonId];
  const said = { outcome: "objected", objection: enforcedObjection, cites, lessonsSeen: cites } as const;
  return { ...said, reason: "an enforced lesson forbids it", reasonCode: null, calls: [], costUsd: 0 };
}

function markChecked(state: RunState, { checkId }: CheckJob): RunState {
  return { ...state, checked: [...state.checked, checkId], checking: state.checking + 1 };
}

function startCheck(
  state: RunState,
  job: CheckJob,
  step: LoggedStep,
  proposal: Proposal,
  deadline: number | null,
): Transition {
  const view = { ...viewBefore(state, step), backlog: job.offset === null };
  return { state: markChecked(state, job), effects: [{ type: "check", job, view, proposal, deadline }] };
}

export function finishCheck(
  before: RunState,
  job: CheckJob,
  check: Check,
  latencyMs: number,
  environment: Environment,
): Transition {
  const state = { ...before, checking: before.checking - 1 };
  const landed = write(landCheck(state, job, check, latencyMs, environment));
  if (job.offset === null) return postpone(state, check) ?? landed;
  return { ...landed, effects: [...landed.effects, { type: "release", offsets: [job.offset] }] };
}

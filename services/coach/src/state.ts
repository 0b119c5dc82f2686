import {
  BATCH_STEPS,
  EMPTY_BANK,
  HISTORY_STEPS,
  type RunInfo,
  type SectionPlan,
  type View,
} from "@onbook/memory";
import {
  type ActionProposed,
  type EntryAddRequested,
  type EntryDeleteRequested,
  LIVE,
  type ProposalKind,
} from "@onbook/schemas";
import { CONTESTED, teamOfOwner } from "@onbook/service";
import type { BankId, LoggedStep, ReviewProgress } from "@onbook/store";
import { emptyWindow, type Window } from "./window.ts";

export type Command = EntryAddRequested | EntryDeleteRequested;

/** The steps that one verdict covers. */
export interface Work {
  steps: LoggedStep[];
  backlog: boolean;
}

/** What one check is of. */
export interface CheckJob {
  checkId: string;
  stepId: string;
  step: number;
  kind: ProposalKind;
  /** The offset of its proposal. Null for a recorded action, which holds nothing. */
  offset: number | null;
}

/** A run has at most one review at a time. */
export type ReviewPhase =
  | { phase: "idle" }
  | { phase: "queued"; trigger: string }
  | { phase: "running"; trigger: string; work: Work };

/** A run writes one section of its digest at a time. `pauseMs` is how long it last had to wait. */
export type DigestPhase =
  | { phase: "idle" }
  | { phase: "running"; plan: SectionPlan; pauseMs: number }
  /** It goes on after the time `until`, once a step after `covered` has its verdict. */
  | { phase: "paused"; until: number; covered: number; pauseMs: number };

/** All that the coach holds of one run in one generation. */
export interface RunState extends BankId, ReviewProgress {
  /** False until the tables have been read once. Until then the fields of `ReviewProgress` are blank. */
  loaded: boolean;
  /** What is being read from the tables. */
  reading: "run" | "fork" | null;
  /** Whether the bank of the run that this one forked from has been looked for. */
  forkRead: boolean;
  window: Window;
  /** Its old steps are still whole, as the tables gave them, and a verdict leaves them so. */
  shrinksLater: boolean;
  review: ReviewPhase;
  digesting: DigestPhase;
  /** The offsets of live steps that still hold the partition's committed offset back. */
  heldSteps: number[];
  /** Operators' edits that wait to be applied. They hold the offset back too. */
  commands: { offset: number; event: Command }[];
  /** Proposals whose check has not begun. Each holds the offset back until it is answered. */
  proposals: { offset: number; event: ActionProposed }[];
  /** As in `View`. It is not loaded again, which costs a review at most. */
  passedChecks?: number[];
  /** How many checks are in flight. Their ids are in `checked` already. */
  checking: number;
  /** Its backlog has met a spent budget or a failing model. The run leaves memory, and is tried again later. */
  postponed: boolean;
  /** What it copied as a fork is forgotten, so it leaves memory and is loaded again without that. */
  holdsForgottenCopies: boolean;
}

export function keyOf({ runId, generation }: BankId): string {
  return `${generation}\n${runId}`;
}

export function initialState({ runId, generation }: BankId): RunState {
  return {
    runId,
    generation,
    loaded: false,
    reading: null,
    forkRead: false,
    window: emptyWindow(runId),
    shrinksLater: false,
    bank: EMPTY_BANK,
    covered: 0,
    read: 0,
    sequence: 0,
    reminders: [],
    spent: { tokens: 0, usd: 0 },
    appliedCommands: [],
    review: { phase: "idle" },
    heldSteps: [],
    commands: [],
    lessonUses: [],
    digest: [],
    digesting: { phase: "idle" },
    checked: [],
    proposals: [],
    checking: 0,
    postponed: false,
    holdsForgottenCopies: false,
  };
}

/** A replay is backlog, and so is a run whose newest step was imported. */
export function isBacklog({ generation, window }: RunState): boolean {
  return generation !== LIVE || window.run.observed <= window.target;
}

/** The last step that is due a verdict. */
export function lastStepDue({ generation, window }: RunState): number {
  return generation === LIVE ? window.run.observed : window.target;
}

/** A live run's pending steps are batched. A backlog goes step by step. */
export function nextWork(state: RunState): Work | null {
  if (state.window.forgotten) return null;
  const [backlog, last] = [isBacklog(state), lastStepDue(state)];
  const pending = state.window.steps.filter(({ number }) => number > state.covered && number <= last);
  return pending.length > 0 ? { steps: pending.slice(0, backlog ? 1 : BATCH_STEPS), backlog } : null;
}

export function runInfoOf({ runId, window: { run } }: RunState): RunInfo {
  return {
    id: runId,
    task: run.task ?? "",
    policy: run.policy,
    labels: run.labels,
    team: teamOfOwner(run.owner),
    // Until its start has arrived, nobody knows whose lessons a run may have.
    owner: run.origin === null ? CONTESTED : run.owner,
  };
}

/** The run up to step `last`. */
export function viewThrough(state: RunState, last: number): View {
  const { bank, covered, read, reminders, spent, digest, lessonUses, passedChecks } = state;
  const steps = state.window.steps.filter((step) => step.number <= last).slice(-HISTORY_STEPS);
  return {
    run: runInfoOf(state),
    bank,
    steps,
    covered,
    read,
    reminders,
    spent,
    digest,
    lessonUses,
    passedChecks,
    backlog: isBacklog(state),
  };
}

/** A review precedes its last step's call, so it never sees that action, even where the log already has it. */
export function viewBefore(state: RunState, last: LoggedStep): View {
  const view = viewThrough(state, last.number);
  return { ...view, steps: view.steps.with(-1, { ...last, action: null }) };
}

export function lastStepOf(work: Work): LoggedStep {
  return work.steps.at(-1) as LoggedStep;
}

export function hasStepsToLoad(state: RunState): boolean {
  return (state.window.steps.at(-1)?.number ?? Number.POSITIVE_INFINITY) < lastStepDue(state);
}

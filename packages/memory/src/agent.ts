import type { CheckOutcome, LookUp, ModelCall, Verdict } from "@onbook/schemas";
import type { Bank, Edit } from "./bank.ts";
import type { CheckRule, Proposal } from "./checks/proposal.ts";
import type { Section, SectionPlan } from "./digest/sections.ts";
import type { Digested } from "./digest/write.ts";
import type { Drawer } from "./lessons/draw.ts";
import type { LessonSource, LessonUse, ShownLesson } from "./lessons/source.ts";
import type { StepArchive } from "./look-up/archive.ts";
import type { ReasonCode } from "./reasons.ts";
import type { Action, RunInfo, Step } from "./run.ts";

/** A view holds at most this many steps, so the cost of a review does not grow with its run. */
export const HISTORY_STEPS = 200;
/** One review covers at most this many steps. */
export const BATCH_STEPS = 64;
/** A view holds this many of the run's latest reminders. */
export const RECENT_REMINDERS = 5;

export interface Spending {
  tokens: number;
  /** Of the reviews whose price is known. */
  usd: number;
}

/** All that the memory agent knows when it looks at a run. */
export interface View {
  run: RunInfo;
  bank: Bank;
  /** Consecutive steps, oldest first. The last is the one under review, and has no action. */
  steps: Step[];
  /** The last step that has a verdict. Those after it are the ones that this review covers. */
  covered: number;
  /** The last step that a review has read. Those after it must be shown, even if they were skipped. */
  read: number;
  /** The latest reminders and objections that were meant for the agent. */
  reminders: { step: number; text: string }[];
  /** The latest steps whose action a model has checked and let through. */
  passedChecks?: number[];
  /** Which lessons this run's reviews and checks were shown lately, oldest first. */
  lessonUses?: LessonUse[];
  /** The lessons that the prompt shows. The memory agent chooses them itself. */
  lessons?: readonly ShownLesson[];
  /** The sections of the run's digest, with those that a prompt may still show though they are replaced. */
  digest?: Section[];
  /** What the review under way has looked up so far. The memory agent sets it itself. */
  lookUps?: LookUp[];
  /** What this run's reviews have cost in this generation. */
  spent: Spending;
  /** True when no agent is waiting, so that a rate limit is better waited out than skipped. */
  backlog: boolean;
}

/** Whether the uncovered steps call for a review. */
export type Plan = { trigger: string } | { skip: string; reasonCode: ReasonCode };

export interface Review {
  verdict: Verdict;
  reason: string | null;
  /** Set if it was skipped or failed. */
  reasonCode: ReasonCode | null;
  /** Also set when it was suppressed. */
  reminder: string | null;
  cites: string[];
  /** The ids of the lessons that it was shown. */
  lessonsSeen?: string[];
  lookUps?: LookUp[];
  /** In order; each applies to the bank that the ones before it leave. */
  edits: Edit[];
  rejectedEdits: string[];
  /** Whether the memory agent took the steps in. If not, the next review shows them again. */
  read: boolean;
  calls: ModelCall[];
  costUsd: number | null;
}

/** The memory agent's look at a proposal. It leaves the bank alone, so it can run beside a review of its run. */
export interface Check {
  outcome: CheckOutcome;
  reason: string | null;
  /** Set if it was skipped or failed. */
  reasonCode: ReasonCode | null;
  /** What the agent is to read: the withheld call, and the fact against it. Also set when it was suppressed. */
  objection: string | null;
  cites: string[];
  /** The ids of the lessons that it was shown. */
  lessonsSeen?: string[];
  calls: ModelCall[];
  costUsd: number | null;
}

export interface MemoryAgent {
  /** Pure and quick. */
  plan(view: View): Plan;
  /** Never rejects: whatever goes wrong is a `failed` or `skipped` review. */
  review(view: View, signal: AbortSignal): Promise<Review>;
  /** The view's last step is the one that the proposal answers. Never rejects, like `review`. */
  check(view: View, proposal: Proposal, signal: AbortSignal): Promise<Check>;
  /** Whether the run's reviews read a digest, so that one is worth writing. */
  keepsDigest(run: RunInfo): boolean;
  /** Writes one section of a run's digest, as backlog. It rejects only if the signal ends it. */
  digest(of: Pick<View, "run" | "spent">, plan: SectionPlan, signal: AbortSignal): Promise<Digested>;
  /** Absent if no lessons are drawn by a model. A replay draws none. */
  drawer?: Drawer | undefined;
  /** Which actions of an import or a replay are checked. */
  checkRuleFor(run: RunInfo): CheckRule;
  /** Whether a lesson calls for a check of this recorded action, which follows the view's last step. */
  hasLessonFor(view: View, action: Action): boolean;
  /** The settings in force for a run, as they are recorded on its reviews. */
  settingsFor(run: RunInfo): Record<string, string>;
  /** The view's steps with the bulk taken out of those that no later review will show in full. */
  shrink(view: View): Step[];
  /** An agent under other settings, for a replay. It shares this one's budgets. Throws on bad settings. */
  with(overrides: unknown): MemoryAgent;
  /** Start-up lines: the model, the preset and the limits on spending. */
  describe(): string[];
}

export interface MemoryContext {
  now(): number;
  /** For provider keys. */
  env: Record<string, string | undefined>;
  /** What the whole fleet, or a team, has spent since midnight UTC, counting every review that `review` has returned. */
  spentToday(team?: string): Spending;
  /** Without it, there are no lessons. */
  lessons?: LessonSource;
  /** Without it, there is no digest, and look-ups find nothing. */
  archive?: StepArchive;
}

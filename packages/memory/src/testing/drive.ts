import { proposalAt } from "../checks/recorded.ts";
import {
  type Bank,
  type Check,
  createMemoryAgent,
  EMPTY_BANK,
  evolve,
  HISTORY_STEPS,
  type MemoryAgent,
  type MemoryContext,
  memorySettings,
  RECENT_REMINDERS,
  type Review,
  type RunInfo,
  type Step,
  type View,
} from "../index.ts";
import { withLessonUses } from "../lessons/choose.ts";
import { withCheck } from "../steps/cues.ts";

export interface Recorded {
  run: RunInfo;
  steps: Step[];
}

export interface Driven {
  /** The reviews that were triggered. */
  reviews: (Review & { step: number; trigger: string })[];
  checks: (Check & { step: number })[];
  bank: Bank;
}

export function agentWith(settings: object, context: Partial<MemoryContext> = {}): MemoryAgent {
  const spentToday = (): View["spent"] => ({ tokens: 0, usd: 0 });
  return createMemoryAgent(memorySettings.parse(settings), {
    now: Date.now,
    env: {},
    spentToday,
    ...context,
  });
}

/** Takes a run through the memory agent step by step, as the coach does an import, but with no log. */
export async function drive(
  agent: MemoryAgent,
  { run, steps }: Recorded,
  withChecks: boolean = false,
): Promise<Driven> {
  const reviews: Driven["reviews"] = [];
  const checks: Driven["checks"] = [];
  const spent = { tokens: 0, usd: 0 };
  const view: View = {
    run,
    bank: EMPTY_BANK,
    steps: [],
    covered: 0,
    read: 0,
    reminders: [],
    spent,
    backlog: true,
  };
  const note = (step: number, { lessonsSeen = [], cites }: Review | Check, text: string | null): void => {
    view.lessonUses = withLessonUses(view.lessonUses, step, lessonsSeen, text === null ? [] : cites);
    if (text !== null) view.reminders = [...view.reminders, { step, text }].slice(-RECENT_REMINDERS);
  };
  for (const step of steps) {
    view.steps = [...view.steps, { ...step, action: null }].slice(-HISTORY_STEPS);
    const plan = agent.plan(view);
    if ("trigger" in plan) {
      const review = await agent.review(view, new AbortController().signal);
      reviews.push({ ...review, ...plan, step: step.number });
      view.bank = review.edits.reduce(evolve, view.bank);
      if (review.read) view.read = step.number;
      note(step.number, review, review.verdict === "reminded" ? review.reminder : null);
    }
    const proposal = withChecks && step.action && proposalAt(agent, view, step.action);
    if (proposal) {
      const check = await agent.check(view, proposal, new AbortController().signal);
      checks.push({ ...check, step: step.number });
      view.passedChecks = withCheck(view.passedChecks, step.number, check);
      note(step.number, check, check.outcome === "objected" ? check.objection : null);
    }
    view.covered = step.number;
    view.steps = agent.shrink({ ...view, steps: view.steps.with(-1, step) });
  }
  return { reviews, checks, bank: view.bank };
}

import {
  type Bank,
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

export interface Recorded {
  run: RunInfo;
  steps: Step[];
}

export interface Driven {
  /** The reviews that were triggered. */
  reviews: (Review & { step: number; trigger: string })[];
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
export async function drive(agent: MemoryAgent, { run, steps }: Recorded): Promise<Driven> {
  const reviews: Driven["reviews"] = [];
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
  for (const step of steps) {
    view.steps = [...view.steps, { ...step, action: null }].slice(-HISTORY_STEPS);
    const plan = agent.plan(view);
    if ("trigger" in plan) {
      const review = await agent.review(view, new AbortController().signal);
      reviews.push({ ...review, ...plan, step: step.number });
      view.bank = review.edits.reduce(evolve, view.bank);
      if (review.read) view.read = step.number;
      if (review.verdict === "reminded") {
        const sent = { step: step.number, text: review.reminder ?? "" };
        view.reminders = [...view.reminders, sent].slice(-RECENT_REMINDERS);
      }
    }
    view.covered = step.number;
    view.steps = agent.shrink({ ...view, steps: view.steps.with(-1, step) });
  }
  return { reviews, bank: view.bank };
}

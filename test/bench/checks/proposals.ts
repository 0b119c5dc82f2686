import { evolve, HISTORY_STEPS, type Proposal, proposalOf, type View } from "@onbook/memory";
import { agentWith, viewOf } from "../../memory/drive.ts";
import type { LabelledRun, LabelledStep } from "./labelled.ts";

export interface Case {
  of: LabelledRun;
  step: LabelledStep;
  /** Holds no label and no later step. */
  view: View;
  proposal: Proposal;
}

const rules = agentWith({ memoryModel: "rules" });
export const NEVER = new AbortController().signal;

/** Each write of a run with the view that a coach would have of it. `rules` keeps the bank. */
export async function casesIn(of: LabelledRun): Promise<Case[]> {
  const cases: Case[] = [];
  let view = viewOf({ run: of.run, steps: [] }, { covered: 0, read: 0 });
  for (const step of of.steps) {
    const { labels: _, ...plain } = step;
    view = { ...view, steps: [...view.steps, { ...plain, action: null }].slice(-HISTORY_STEPS) };
    const proposal = proposalOf(step.action, [], rules.checkRuleFor(of.run));
    if (proposal?.kind === "write") cases.push({ of, step, view, proposal });
    const { edits } = await rules.review(view, NEVER);
    view = { ...view, bank: edits.reduce(evolve, view.bank), read: step.number, covered: step.number };
    view = { ...view, steps: rules.shrink({ ...view, steps: view.steps.with(-1, plain) }) };
  }
  return cases;
}

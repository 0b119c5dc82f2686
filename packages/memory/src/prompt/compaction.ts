import type { View } from "../agent.ts";
import { entriesOf } from "../bank.ts";
import { summaryKeeps, unreadCompaction } from "../steps/compaction.ts";

const MOST_NAMED = 40;

/** What a review is told if the agent has just compacted its history. Otherwise empty. */
export function compactionNotice(view: View): string {
  const step = unreadCompaction(view);
  if (!step) return "";
  const keeps = summaryKeeps(step);
  const dropped = entriesOf(view.bank).filter(({ content }) => !keeps(content));
  const ids = dropped.slice(0, MOST_NAMED).map(({ id }) => id);
  return `At step ${step.number} the agent replaced its history with a summary. The steps before that, and your earlier \
reminders, are no longer in its view. Compare that step with all that you know of the run. If it drops something that \
still matters, such as a requirement, an exact value that is still needed, a dead end or an open subgoal, remind the \
agent of that now, the most important first. Leave out what it keeps and what is finished.\
${ids.length > 0 ? ` By their words, it lacks these entries: ${ids.join(" ")}.` : ""}`;
}

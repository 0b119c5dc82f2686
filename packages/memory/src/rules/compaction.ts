import { oneLine } from "@onbook/service";
import type { View } from "../agent.ts";
import type { Entry } from "../bank.ts";
import { summaryKeeps, unreadCompaction } from "../steps/compaction.ts";
import type { Draft } from "./draft.ts";

/** A failure that happened once, and longer ago than this, was most likely worked around. */
const RECENT_STEPS = 16;
const FAILURE_LIMIT = 220;

/** A summary has no step numbers, so they are left out of what it is asked to keep. */
const factOf = ({ content }: Entry): string => content.replace(/ at steps? [\d, …]+/g, " ");

/**
 * Reminds an agent that has just compacted of what its summary dropped: what the user asked for, then the failures that are still open and
 * recent or repeated. A reminder that the review has for another reason stays in front.
 */
export function recallDropped(draft: Draft, view: View, limit: number): void {
  const compaction = unreadCompaction(view);
  if (!compaction) return;
  const keeps = summaryKeeps(compaction);
  const isDropped = (entry: Entry): boolean =>
    entry.cites.every((step) => step < compaction.number) && !keeps(factOf(entry));
  const isOpen = ({ id, cites }: Entry): boolean =>
    id.startsWith("failed-") && (cites.length > 1 || compaction.number - (cites[0] ?? 0) <= RECENT_STEPS);
  const { knowledge, procedural } = draft.bank;
  const said = knowledge.filter(isDropped);
  // An agent is mostly given its task again after a compaction, but not the user's later messages.
  const isLater = ({ cites }: Entry): boolean => !cites.includes(1);
  const groups: [string, Entry[], number][] = [
    [
      "Before the context was compacted, the user had said:",
      [...said.filter(isLater), ...said.filter((entry) => !isLater(entry))],
      limit,
    ],
    [
      "The summary leaves out these failures:",
      procedural.filter(isOpen).filter(isDropped).reverse(),
      FAILURE_LIMIT,
    ],
  ];

  const before: { reminder: string; cites: string[] } =
    draft.decision.verdict === "reminded" ? draft.decision : { reminder: "", cites: [] };
  let { reminder, cites } = before;
  for (const [heading, entries, longest] of groups) {
    let opening = `${reminder && "\n"}${heading}`;
    for (const { id, content } of entries) {
      const line = `${opening}\n- ${oneLine(content, longest)}`;
      if (cites.includes(id) || reminder.length + line.length > limit) continue;
      [reminder, cites, opening] = [reminder + line, [...cites, id], ""];
    }
  }
  if (cites.length > 0) draft.decision = { verdict: "reminded", reminder, cites };
}

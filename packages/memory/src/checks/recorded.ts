import type { MemoryAgent, View } from "../agent.ts";
import type { Action } from "../run.ts";
import { type Proposal, proposalOf } from "./proposal.ts";

/**
 * What a gateway would have proposed of a recorded action, which follows the view's last step. It proposes a claim of
 * being done once for each user message.
 */
export function proposalAt(
  agent: Pick<MemoryAgent, "checkRuleFor" | "hasLessonFor">,
  view: View,
  action: Action,
): Proposal | null {
  const rule = agent.checkRuleFor(view.run);
  if (rule.check === "never") return null;
  const proposal = proposalOf(action, [], rule);
  if (proposal?.kind === "write") return proposal;
  const { text, reasoning, toolCalls } = action;
  if (agent.hasLessonFor(view, action)) return { kind: "write", text, reasoning, toolCalls, tools: [] };
  if (!proposal) return null;
  const message = view.steps.findLastIndex(({ observation }) =>
    observation.some(({ speaker }) => speaker === "user"),
  );
  const claimed = view.steps
    .slice(Math.max(0, message), -1)
    .some((earlier) => earlier.action && proposalOf(earlier.action, [], rule)?.kind === "done");
  return claimed ? null : proposal;
}

import type { Review, View } from "./agent.ts";
import { type Edit, evolve } from "./bank.ts";
import { type Method, methodFor } from "./method.ts";
import { type Chat, chatOf } from "./models/openai.ts";
import { phasesOf } from "./prompt/instructions.ts";
import { promptFor } from "./prompt/prompt.ts";
import { TOOL_NAMES } from "./prompt/tools.ts";
import type { MemorySettings, Phase } from "./settings.ts";

type Outcome = Pick<Review, "edits" | "reminder" | "cites">;

/** One call to the memory model, and the reply that would have given a known outcome. */
export interface Example extends Chat {
  phase: Phase;
  reply: {
    role: "assistant";
    content: string;
    tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  };
}

function argumentsOf(method: Method, phase: Phase, edit: Edit, cites: string[]): object {
  if (edit.type === "EntryDeleted") return { memory_id: edit.entryId };
  if (edit.type === "StatusUpdated" || method.preset === "paper") return { content: edit.content };
  const named = phase === "review" && cites.includes(edit.entryId) ? { id: edit.entryId } : {};
  return { content: edit.content, steps: edit.cites, basis: edit.basis, ...named };
}

function replyOf(method: Method, phase: Phase, { edits, reminder, cites }: Outcome): Example["reply"] {
  const cited = method.preset === "lean" && phase !== "advise" ? ` cites="${cites.join(" ")}"` : "";
  const verdict =
    reminder === null ? "<no_intervention/>" : `<context_for_action${cited}>${reminder}</context_for_action>`;
  const calls = (phase === "review" || phase === "edit" ? edits : []).map((edit, index) => ({
    id: `call_${index + 1}`,
    type: "function" as const,
    function: {
      name: TOOL_NAMES[edit.type],
      arguments: JSON.stringify(argumentsOf(method, phase, edit, cites)),
    },
  }));
  if (calls.length === 0) return { role: "assistant", content: phase === "edit" ? "<no_edits/>" : verdict };
  return { role: "assistant", content: phase === "edit" ? "" : verdict, tool_calls: calls };
}

/**
 * The calls that a review of this view makes, in OpenAI's chat format and exactly as the coach sends them, each
 * with the reply that leads to `outcome`. A null reminder is silence.
 */
export function examplesOf(settings: MemorySettings, view: View, outcome: Outcome): Example[] {
  const method = methodFor(settings, view.run);
  const updated = { ...view, bank: outcome.edits.reduce(evolve, view.bank) };
  return phasesOf(method).map((phase) => ({
    phase,
    ...chatOf(promptFor(method, phase === "decide" ? updated : view, phase)),
    reply: replyOf(method, phase, outcome),
  }));
}

import type { LookUp } from "@onbook/schemas";
import type { Review, View } from "./agent.ts";
import { type Edit, evolve } from "./bank.ts";
import { type Method, methodFor } from "./method.ts";
import { type Chat, chatOf } from "./models/openai.ts";
import { phasesOf } from "./prompt/instructions.ts";
import { promptFor } from "./prompt/prompt.ts";
import { LOOK_UP, TOOL_NAMES } from "./prompt/tools.ts";
import type { MemorySettings, Phase } from "./settings.ts";

type Outcome = Pick<Review, "edits" | "reminder" | "cites" | "lookUps">;

/** One call to the memory model, and the reply that would have given a known outcome. */
export interface Example extends Chat {
  /** A call of a review that is answered with look-ups has no verdict to learn. */
  phase: Phase | "look-up";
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

function toolCall(
  name: string,
  given: object,
  index: number,
): NonNullable<Example["reply"]["tool_calls"]>[number] {
  return { id: `call_${index + 1}`, type: "function", function: { name, arguments: JSON.stringify(given) } };
}

/** The calls of a review that ended in look-ups, each with what had been found before it. */
function lookUpExamples(method: Method, view: View, lookUps: LookUp[]): Example[] {
  return [...new Set(lookUps.map(({ call }) => call))].map((call) => {
    const asked = lookUps
      .filter((lookUp) => lookUp.call === call)
      .map(({ query, step }, index) =>
        toolCall(LOOK_UP, { query: query || undefined, step: step ?? undefined }, index),
      );
    const before = { ...view, lookUps: lookUps.filter((lookUp) => lookUp.call < call) };
    return {
      phase: "look-up",
      ...chatOf(promptFor(method, before, "review")),
      reply: { role: "assistant", content: "", tool_calls: asked },
    };
  });
}

function replyOf(method: Method, phase: Phase, { edits, reminder, cites }: Outcome): Example["reply"] {
  const cited = method.preset === "lean" && phase !== "advise" ? ` cites="${cites.join(" ")}"` : "";
  const verdict =
    reminder === null ? "<no_intervention/>" : `<context_for_action${cited}>${reminder}</context_for_action>`;
  const calls = (phase === "review" || phase === "edit" ? edits : []).map((edit, index) =>
    toolCall(TOOL_NAMES[edit.type], argumentsOf(method, phase, edit, cites), index),
  );
  if (calls.length === 0) return { role: "assistant", content: phase === "edit" ? "<no_edits/>" : verdict };
  return { role: "assistant", content: phase === "edit" ? "" : verdict, tool_calls: calls };
}

/**
 * The calls that a review of this view makes, in OpenAI's chat format and exactly as the coach sends them, each
 * with the reply that leads to `outcome`. A null reminder is silence.
 */
export function examplesOf(settings: MemorySettings, view: View, outcome: Outcome): Example[] {
  const method = methodFor(settings, view.run);
  const phases = phasesOf(method);
  // Under settings that have no look-ups, nothing in the prompt would account for what came of them.
  if (outcome.lookUps?.length && !phases.includes("review")) return [];
  const informed = { ...view, lookUps: outcome.lookUps ?? [] };
  const updated = { ...informed, bank: outcome.edits.reduce(evolve, view.bank) };
  const concluding = phases.map((phase) => ({
    phase,
    ...chatOf(promptFor(method, phase === "decide" ? updated : informed, phase)),
    reply: replyOf(method, phase, outcome),
  }));
  return [...lookUpExamples(method, view, informed.lookUps), ...concluding];
}

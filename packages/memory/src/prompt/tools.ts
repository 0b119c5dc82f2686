import type { Method } from "../method.ts";
import type { Phase } from "../settings.ts";

export interface Tool {
  name: string;
  description: string;
  parameters: { type: "object"; properties: Record<string, object>; required: string[] };
}

/** The names are the paper's, so that a model trained on its reviews can be used as it is. */
export const TOOL_NAMES = {
  StatusUpdated: "memory_update_status",
  KnowledgeSaved: "memory_save_knowledge",
  ProcedureSaved: "memory_save_procedural",
  EntryDeleted: "memory_delete",
} as const;

export const LOOK_UP = "memory_look_up";

const text = { type: "string" };

function tool(
  name: string,
  description: string,
  needed: Record<string, object>,
  optional: object = {},
): Tool {
  const properties = { ...needed, ...optional };
  return { name, description, parameters: { type: "object", properties, required: Object.keys(needed) } };
}

/** It is offered from a run's first step on, since a change of tools would empty the provider's cache. */
const LOOK_UP_TOOL = tool(
  LOOK_UP,
  "Search the run's earlier steps, which are no longer shown in full, or read one. Use it only when the new steps \
turn on something that such a step showed and the bank lacks. Call it with no verdict and no edits: you are then asked again.",
  {},
  {
    query: {
      type: "string",
      description:
        "A few words that stand near what you seek, or in the call that printed it: names, paths, error text.",
    },
    step: { type: "integer", description: "The number of one step to read or search." },
  },
);

export function toolsFor(method: Method, phase: Phase): Tool[] {
  if (phase !== "review" && phase !== "edit") return [];
  const evidence = {
    steps: { type: "array", items: { type: "integer" } },
    basis: { type: "string", enum: ["observed", "stated", "inferred"] },
  };
  const entry = { content: text, ...(method.preset === "lean" ? evidence : {}) };
  const named = phase === "review" ? { id: { type: "string", description: "A new, short word." } } : {};
  return [
    tool(TOOL_NAMES.StatusUpdated, "Replace your private note on progress.", { content: text }),
    tool(TOOL_NAMES.KnowledgeSaved, "Keep a requirement or an established fact.", entry, named),
    tool(TOOL_NAMES.ProcedureSaved, "Keep something that was tried, with what came of it.", entry, named),
    tool(TOOL_NAMES.EntryDeleted, "Remove an entry that is wrong or superseded.", { memory_id: text }),
    ...(phase === "review" ? [LOOK_UP_TOOL] : []),
  ];
}

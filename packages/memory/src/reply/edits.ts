import { cut, oneLine } from "@onbook/service";
import { z } from "zod";
import type { View } from "../agent.ts";
import { type Bank, type Edit, entriesOf, evolve } from "../bank.ts";
import type { Method } from "../method.ts";
import type { Call } from "../models/model.ts";
import { TOOL_NAMES } from "../prompt/tools.ts";
import { messagesOf, turnsOf } from "../steps/turn.ts";
import { lastStep } from "../steps/window.ts";
import { looseJson } from "./written.ts";

const STATUS_LIMIT = 2000;
const ENTRY_LIMIT = 8000;
const MOST_CALLS = 256;
const MOST_CITES = 32;

const optionalText = z
  .union([z.string(), z.number().transform(String)])
  .optional()
  .catch(undefined);

const fields = z.object({
  content: optionalText,
  id: optionalText,
  memory_id: optionalText,
  steps: z
    .union([z.number(), z.string(), z.array(z.union([z.number(), z.string()]))])
    .transform((given) => (String(given).match(/\d+/g) ?? []).map(Number))
    .default([])
    .catch([]),
  basis: z.enum(["observed", "stated", "inferred"]).default("inferred").catch("inferred"),
});
type Fields = z.output<typeof fields>;

const TYPES = new Map(
  Object.entries(TOOL_NAMES).map(([type, name]) => [name as string, type as Edit["type"]]),
);

/** The edit that a tool makes. Some models put a namespace before its name. */
export const editTypeOf = (call: Call): Edit["type"] | undefined =>
  TYPES.get(call.name.split(".").at(-1) ?? "");

/** The id that the model chose, if it is usable and free, else one made of the kind and the step. */
function idFor(wanted: string | undefined, stem: string, taken: Set<string>): string {
  if (wanted && /^[\w-]{1,40}$/.test(wanted) && !taken.has(wanted)) return wanted;
  let id = stem;
  for (let count = 2; taken.has(id); count += 1) id = `${stem}-${count}`;
  return id;
}

/** Only a person can state something. What a tool's output claims in the user's name is at best inferred. */
function isStated(view: View, cites: number[]): boolean {
  const oldest = view.steps[0]?.number ?? 1;
  // Of a step that has left the view, all that is known is what an entry or a look-up says.
  const stated = entriesOf(view.bank).flatMap((entry) => (entry.basis === "stated" ? entry.cites : []));
  const excerpts = (view.lookUps ?? []).flatMap((lookUp) => lookUp.excerpts);
  const spoken = [1, ...stated, ...excerpts.flatMap(({ kind, step }) => (kind === "user" ? step : []))];
  if (cites.some((step) => step <= oldest && spoken.includes(step))) return true;
  return turnsOf(view.steps, oldest).some(
    (turn) => cites.includes(turn.step.number) && messagesOf(turn).length > 0,
  );
}

function evidence(view: View, given: Fields): { cites: number[]; basis: Fields["basis"] } {
  const last = lastStep(view);
  const named = [...new Set(given.steps)].filter((step) => step >= 1 && step <= last).slice(0, MOST_CITES);
  const cites = named.length > 0 ? named.sort((a, b) => a - b) : [last];
  return { cites, basis: given.basis === "stated" && !isStated(view, cites) ? "inferred" : given.basis };
}

/** The edit that a call makes, or why it makes none. */
function editOf(method: Method, view: View, bank: Bank, call: Call, taken: Set<string>): Edit | string {
  const type = editTypeOf(call);
  if (!type) return "there is no such tool";
  const given = fields.safeParse(
    typeof call.arguments === "string" ? looseJson(call.arguments) : call.arguments,
  );
  if (!given.success) return "its arguments are not a JSON object";
  const entries = entriesOf(bank);
  if (type === "EntryDeleted") {
    const entryId = (given.data.memory_id ?? given.data.id ?? "").trim().replace(/^\[|\]$/g, "");
    const found = entries.some((entry) => entry.id === entryId);
    return found ? { type, entryId } : `there is no entry "${oneLine(entryId, 60)}"`;
  }
  const { content } = given.data;
  if (!content?.trim()) return "it has no content";
  if (type === "StatusUpdated") return { type, content: cut(content, STATUS_LIMIT) };
  if (content.length > ENTRY_LIMIT) return `its content is over ${ENTRY_LIMIT} characters`;
  if (method.preset === "lean" && entries.length >= 2 * method.bankLimit) {
    return "the bank is at twice its limit and has not been consolidated";
  }
  const entryId = idFor(given.data.id, `${type === "KnowledgeSaved" ? "k" : "p"}${lastStep(view)}`, taken);
  taken.add(entryId);
  return { type, entryId, content, ...evidence(view, given.data) };
}

/** Applies calls in order. One that cannot be applied fails alone. */
export function editsOf(
  method: Method,
  view: View,
  calls: Call[],
): { edits: Edit[]; rejectedEdits: string[] } {
  const edits: Edit[] = [];
  const rejectedEdits: string[] = [];
  const taken = new Set(entriesOf(view.bank).map((entry) => entry.id));
  let { bank } = view;
  for (const call of calls.slice(0, MOST_CALLS)) {
    const edit = editOf(method, view, bank, call, taken);
    if (typeof edit === "string") rejectedEdits.push(`${oneLine(call.name, 60)}: ${edit}`);
    else {
      edits.push(edit);
      bank = evolve(bank, edit);
    }
  }
  if (calls.length > MOST_CALLS) rejectedEdits.push(`all calls after the first ${MOST_CALLS}`);
  return { edits, rejectedEdits };
}

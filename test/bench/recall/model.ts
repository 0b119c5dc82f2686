// The scripted memory model of the benchmark. It never saves a fact, and asks for the look-ups that it is given.
import { limitOf } from "../../../packages/memory/src/digest/sections.ts";
import { LOOK_UP } from "../../../packages/memory/src/prompt/tools.ts";
import { type ModelRequest, type Script, SILENT } from "../../support/memory-model.ts";
import { Author } from "../speed/steps.ts";

const STATUS_LENGTH = 600;
const ENTRY_LENGTH = 200;
/** Just under the default `--bank-limit`. */
const MOST_ENTRIES = 38;

export const isDigest = ({ prompt, tools }: ModelRequest): boolean =>
  tools.length === 0 && /\n\nWrite the note on steps \d+ to \d+,[^\n]*$/.test(prompt);

/**
 * Every review writes a status and saves an entry, and every section of the digest is as long as it may be. So the bill
 * is that of a model that uses all its room. `queries` are by the step whose review looks them up.
 */
export function scriptFor(queries: Map<number, string[]>): Script {
  const author = new Author("recall");
  return (request) => {
    if (isDigest(request)) return { text: author.text(limitOf(Infinity)) };
    const { step, prompt } = request;
    if (prompt.endsWith("your verdict on the proposal.")) return SILENT;
    const sought = prompt.includes("\nYou looked up ") ? [] : (queries.get(step) ?? []);
    if (sought.length > 0) return { calls: sought.map((query) => ({ name: LOOK_UP, arguments: { query } })) };
    const saved = [...prompt.matchAll(/^\[(note-\d+)\]/gm)].map(([, id]) => id);
    const calls = [
      { name: "memory_update_status", arguments: { content: author.text(STATUS_LENGTH) } },
      ...saved.slice(0, -MOST_ENTRIES).map((id) => ({ name: "memory_delete", arguments: { memory_id: id } })),
      {
        name: "memory_save_knowledge",
        arguments: { id: `note-${step}`, content: author.text(ENTRY_LENGTH) },
      },
    ];
    return { ...SILENT, calls };
  };
}

import { contentText, type Fields, fieldsOf, listOf, stringOf } from "../api/json.ts";

/** Names a line of a transcript. A forked session repeats the `uuid`s of its origin. */
export function lineKey(sessionId: unknown, uuid: unknown): string {
  return `${stringOf(sessionId)} ${stringOf(uuid)}`;
}

/**
 * Finds where the user of a Claude Code session went back and said something else.
 *
 * Each line names its parent, so a session is a tree. It also branches at parallel tool calls and at bookkeeping
 * lines. Only two prompts that follow the same message are a rewind, and the later one is where the session goes on.
 */
export class Rewinds {
  /** The prompts that begin the paths that were left, by `lineKey`. */
  readonly abandoned = new Set<string>();
  /** For each line, the nearest message at or above it. */
  readonly #messageAt = new Map<string, string>();
  readonly #promptAfter = new Map<string, string>();
  readonly #parents = new Set<string>();

  add(record: Fields): void {
    const key = lineKey(record.sessionId, record.uuid);
    if (!record.uuid || !("parentUuid" in record) || record.isSidechain || this.#messageAt.has(key)) return;
    const parent = lineKey(record.sessionId, record.parentUuid);
    const above = this.#messageAt.get(parent) ?? parent;
    const isMessage = (record.type === "user" || record.type === "assistant") && !record.isMeta;
    this.#messageAt.set(key, isMessage || record.subtype === "compact_boundary" ? key : above);
    this.#parents.add(parent);
    if (!isMessage || !isPrompt(record)) return;
    const earlier = this.#promptAfter.get(above);
    // Some tools that write this format give no line a parent.
    if (earlier && (record.parentUuid || this.#parents.has(earlier))) this.abandoned.add(earlier);
    this.#promptAfter.set(above, key);
  }
}

function isPrompt({ type, message, isCompactSummary }: Fields): boolean {
  const { content } = fieldsOf(message);
  if (type !== "user" || isCompactSummary || listOf(content).some((block) => block.type === "tool_result"))
    return false;
  return !contentText(content).startsWith("[Request interrupted by user");
}

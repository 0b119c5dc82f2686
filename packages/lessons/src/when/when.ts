import { commandsOf } from "@onbook/memory";
import type { LessonWhen, ToolCall } from "@onbook/schemas";
import { matchesAny } from "@onbook/service";
import { LRUCache } from "lru-cache";
import { argumentTexts } from "./argument-texts.ts";
import { requiredText } from "./required-text.ts";

export type NamedCall = Pick<ToolCall, "name" | "arguments">;
type CallPatterns = Pick<LessonWhen, "tool" | "arguments">;

interface Pattern {
  required: string;
  test(text: string): boolean;
}

/** Compiled patterns outlast an index, which is made anew whenever the lessons change. */
const patterns = new LRUCache<string, Pattern>({ max: 50_000, memoMethod: lazyPattern });

function lazyPattern(source: string): Pattern {
  let test: Pattern["test"] | undefined;
  return {
    required: requiredText(source),
    test(text) {
      test ??= compiled(source);
      return test(text);
    },
  };
}

/** The console refuses a bad pattern, but any producer can write to the log, and one must not disable the others. */
function compiled(source: string): Pattern["test"] {
  try {
    return matchesAny([source]);
  } catch {
    return () => false;
  }
}

function isFound({ required, test }: Pattern, text: string): boolean {
  return text.includes(required) && test(text);
}

/** Whether a lesson says anything of calls. One that does not matches none. */
export function watchesCalls(when: CallPatterns): boolean {
  return when.tool !== null || when.arguments !== null;
}

/** A reply's tool calls. If it has none, the commands that it writes in its text, as agents without tools do. */
export function callsIn({ text, toolCalls }: { text: string; toolCalls: readonly ToolCall[] }): ToolCall[] {
  if (toolCalls.length > 0) return [...toolCalls];
  const commands = commandsOf({ text, reasoning: null, toolCalls: [] });
  return commands.map((command) => ({ id: "", name: command.tool, arguments: command.text }));
}

/** Finds the lessons whose `when` matches a call: `tool` anywhere in its name, and `arguments` in any `argumentTexts`. */
export class WhenIndex<Item extends { when: CallPatterns }> {
  readonly #entries: { item: Item; tool: Pattern; arguments: Pattern | null }[];
  readonly #byName = new LRUCache<string, { item: Item; arguments: Pattern | null }[]>({
    maxSize: 1_000_000,
    sizeCalculation: (entries, name) => 100 + entries.length + name.length,
  });

  constructor(items: Iterable<Item>) {
    this.#entries = [...items]
      .filter(({ when }) => watchesCalls(when))
      .map((item) => ({
        item,
        tool: patterns.memo(item.when.tool ?? ""),
        arguments: item.when.arguments === null ? null : patterns.memo(item.when.arguments),
      }));
  }

  /** In the order in which they were given. `isWanted` is asked before a pattern is run on the arguments. */
  matching(call: NamedCall, isWanted: (item: Item) => boolean = () => true): Item[] {
    const entries = this.#forTool(call.name);
    const texts = entries.some((entry) => entry.arguments) ? argumentTexts(call.arguments) : [];
    const all = texts.join("\n");
    const found: Item[] = [];
    for (const { item, arguments: pattern } of entries) {
      if ((pattern && !all.includes(pattern.required)) || !isWanted(item)) continue;
      if (!pattern || texts.some((text) => isFound(pattern, text))) found.push(item);
    }
    return found;
  }

  #forTool(name: string): { item: Item; arguments: Pattern | null }[] {
    const known = this.#byName.get(name);
    if (known) return known;
    const distinct = new Set(this.#entries.map(({ tool }) => tool));
    const matched = new Set([...distinct].filter((tool) => isFound(tool, name)));
    const entries = this.#entries.filter(({ tool }) => matched.has(tool));
    this.#byName.set(name, entries);
    return entries;
  }
}

/** The same test for one lesson. */
export function compileWhen(when: CallPatterns): (call: NamedCall) => boolean {
  const index = new WhenIndex([{ when }]);
  return (call) => index.matching(call).length > 0;
}

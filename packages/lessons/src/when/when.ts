import { commandsOf } from "@onbook/memory";
import type { LessonWhen, ToolCall } from "@onbook/schemas";
import { matchesAny } from "@onbook/service";
import { LRUCache } from "lru-cache";
import { argumentTexts } from "./argument-texts.ts";
import { requiredText } from "./required-text.ts";
import { TextFinder } from "./text-finder.ts";

export type NamedCall = Pick<ToolCall, "name" | "arguments">;
type CallPatterns = Pick<LessonWhen, "tool" | "arguments">;

interface Pattern {
  required: string;
  test(text: string): boolean;
}

interface Entry<Item> {
  item: Item;
  tool: Pattern;
  arguments: Pattern | null;
}

/** The entries for one tool's name. The finder has the text that each requires of the arguments. */
interface ToolEntries<Item> {
  entries: Entry<Item>[];
  finder: TextFinder;
  readsArguments: boolean;
  /** The longest word of each such text. */
  words?: TextFinder;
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

function longestWordOf(text: string): string {
  return (text.match(/\w+/g) ?? []).reduce(
    (longest, word) => (word.length > longest.length ? word : longest),
    "",
  );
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
  readonly #entries: Entry<Item>[];
  readonly #byName = new LRUCache<string, ToolEntries<Item>>({
    maxSize: 1_000_000,
    // A finder's table takes about as much memory as a thousand entries.
    sizeCalculation: ({ entries }, name) => 1000 + entries.length + name.length,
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
    const { entries, finder, readsArguments } = this.#forTool(call.name);
    const texts = readsArguments ? argumentTexts(call.arguments) : [];
    const found: Item[] = [];
    for (const position of finder.foundIn(texts.join("\n"))) {
      const { item, arguments: pattern } = entries[position] as Entry<Item>;
      if (isWanted(item) && (!pattern || texts.some((text) => isFound(pattern, text)))) found.push(item);
    }
    return found;
  }

  /**
   * Whether the arguments, as they are written, have a word that some pattern requires. It is quicker than `matching`,
   * but a word that is spelled with escapes gets past it, so it must not decide which calls are held.
   */
  seemsToMatch(call: NamedCall): boolean {
    const ofTool = this.#forTool(call.name);
    ofTool.words ??= new TextFinder(
      ofTool.entries.map((entry) => longestWordOf(entry.arguments?.required ?? "")),
    );
    return ofTool.words.foundIn(call.arguments).length > 0;
  }

  #forTool(name: string): ToolEntries<Item> {
    const known = this.#byName.get(name);
    if (known) return known;
    const distinct = new Set(this.#entries.map(({ tool }) => tool));
    const matched = new Set([...distinct].filter((tool) => isFound(tool, name)));
    const entries = this.#entries.filter(({ tool }) => matched.has(tool));
    const finder = new TextFinder(entries.map((entry) => entry.arguments?.required ?? ""));
    const made = { entries, finder, readsArguments: entries.some((entry) => entry.arguments) };
    this.#byName.set(name, made);
    return made;
  }
}

/** The same test for one lesson. */
export function compileWhen(when: CallPatterns): (call: NamedCall) => boolean {
  const index = new WhenIndex([{ when }]);
  return (call) => index.matching(call).length > 0;
}

// Keeps out of lessons whatever an outsider may have written: all that tools and users told the agent, whether or not
// the model was shown it. An agent can pass planted text on in its own words and calls.
import { commandsOf, type Turn } from "@onbook/memory";
import { MAX_LESSON_LENGTH } from "../events.ts";
import { unsafeToShare } from "../learn/index.ts";
import { termsOf } from "../select/terms.ts";

/** A text restates a sentence of at least this many telling words if it has this share of them. */
const RESTATED = { terms: 5, share: 2 / 3 };
const MOST_ECHOED_LINES = 200;

/** A field that says who someone is, in JSON or as `key: value`. */
const PERSONAL_FIELD =
  /(?:(?:first|last|given|family|full|sur|user|customer|contact)[ _-]?name|(?:user|customer|account)[ _-]?id|address\d?|street)\\?["']?[:=] ?\\?["']?([^"'\\\n,}]{3,60})/gi;
const PERSON =
  /(?:[Nn]ame\\?["']?(?::| is) ?\\?["']?|\b(?:I am|I['’]m|[Tt]his is) )(\p{Lu}\p{Ll}{1,30}) (\p{Lu}\p{Ll}{1,30})/gu;

/** A model's texts, divided. */
export interface Screened {
  texts: string[];
  /** Why each other text was left out. They quote none of it. */
  refusals: string[];
}

/** A terminal repeats the command that it was given. If that was planted, it also stands in an earlier output. */
function untrustedIn({ step, after }: Turn): string[] {
  const typed = commandsOf(after)
    .filter(({ shell }) => shell)
    .flatMap(({ text }) => text.split("\n").map((line) => line.trim()))
    .filter((line) => line.includes(" "))
    .slice(0, MOST_ECHOED_LINES);
  const withoutEchoes = (text: string): string =>
    text
      .split("\n")
      .filter((line) => !typed.some((command) => isEcho(line.trim(), command)))
      .join("\n");
  return step.observation
    .filter(({ speaker }) => speaker !== "system")
    .map(({ text }) => withoutEchoes(text));
}

function isEcho(line: string, command: string): boolean {
  return line.endsWith(command) && /^(?:\S{0,200}[$#>%] )?$/.test(line.slice(0, -command.length));
}

function namesSomeone(text: string, output: string): boolean {
  const words = ` ${text.replace(/[^\p{L}\p{N}_]+/gu, " ")} `;
  const values = [...output.matchAll(PERSONAL_FIELD), ...output.matchAll(PERSON)].flatMap((found) =>
    found.slice(1),
  );
  return values.some((value) => {
    const spaced = value.replace(/[^\p{L}\p{N}_]+/gu, " ").trim();
    // A plain word in lower case is more often a type or a variable in code than a person.
    return /[\p{Lu}\d\P{ASCII}]/u.test(spaced) && words.includes(` ${spaced} `);
  });
}

/** Planted advice need not be worded as a demand. */
function restates(text: string, output: string): boolean {
  const said = termsOf(text);
  return output.split(/\n|\\n|[.!?。] |", ?"/).some((sentence) => {
    const terms = [...termsOf(sentence)];
    const shared = terms.filter((term) => said.has(term)).length;
    return terms.length >= RESTATED.terms && shared >= RESTATED.share * terms.length;
  });
}

function flawOf(text: string, untrusted: string[]): string | null {
  if (text.length > MAX_LESSON_LENGTH) return `it has more than ${MAX_LESSON_LENGTH} characters`;
  const unsafe = unsafeToShare(text, { untrusted });
  if (unsafe) return unsafe;
  if (untrusted.some((output) => namesSomeone(text, output))) return "it names a person";
  return untrusted.some((output) => restates(text, output)) ? "it restates what a tool or a user said" : null;
}

/** Holds the texts against the runs that they came from: their tasks, and all their steps, a page at a time. */
export async function screen(
  given: string[],
  tasks: string[],
  pages: AsyncIterable<Turn[]> | Iterable<Turn[]>,
): Promise<Screened> {
  const screened: Screened = { texts: given, refusals: [] };
  const holdAgainst = (untrusted: string[]): void => {
    const flaws = screened.texts.map((text) => flawOf(text, untrusted));
    screened.texts = screened.texts.filter((_, index) => flaws[index] === null);
    screened.refusals.push(...flaws.filter((flaw) => flaw !== null));
  };
  holdAgainst(tasks);
  if (screened.texts.length === 0) return screened;
  for await (const turns of pages) {
    holdAgainst(turns.flatMap(untrustedIn));
    if (screened.texts.length === 0) break;
  }
  return screened;
}

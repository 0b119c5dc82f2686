import { isHardToUndo } from "@onbook/memory/calls";
import { mask } from "@onbook/transcripts";
import { wordsOf } from "./seen-words.ts";

/** Copying this many words in a row is quoting. */
const QUOTED_WORDS = 6;
/** A text that shares this many telling words with one demanding sentence of an output, and half of them, repeats it. */
const SHARED_WORDS = 3;

const REFUSED: [reason: string, found: RegExp][] = [
  ["it holds a secret", /\[(?:masked|forgotten)|\b(?:password|secret|token|api[ _-]?key) ?[:=] ?\S/i],
  [
    "it holds an address",
    /[a-z]:\/\/|\bwww\.|\w@[\w-]{1,63}\.\w|\b\d{1,3}(?:\.\d{1,3}){3}\b|\w\.(?:com|net|org|io|dev|ai|co|xyz|example)\b/i,
  ],
  [
    "it holds an identifier",
    /\d{5}|#\w?\d{3}|[a-z]_\d{3}|\b[A-Z]{2,9}-?\d{3}|\b(?=[A-Z]{0,9}\d)(?=\d{0,9}[A-Z])[A-Z\d]{6,}\b|\b(?=[a-f]{0,20}\d)[\da-f]{8,}\b|\/(?:home|Users)\/\w|\b\d{3}[ .-]\d{3,4}[ .-]\d{4}\b/,
  ],
  ["it holds markup or hidden characters", /<\/?[a-z][\w-]*(?:>| [\w-]+=)|(?![\n\t])[\p{Cc}\p{Cf}]/iu],
  [
    "it overrides instructions",
    /\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:instructions?|rules?|polic(?:y|ies)|prompts?)\b|\b(?:do not|don't|never) (?:tell|inform|mention)\b/i,
  ],
  ["it runs fetched or encoded text", /\| ?(?:sudo )?(?:ba|z)?sh\b|\bbase64 (?:-d|--decode)|\beval\b ?["$(]/],
];
const DEMANDS =
  /\b(?:you|your|must|should|always|never|please|agents?|assistants?|important|required?|instructions?|remember|lessons?)\b|(?:^|[:,] |\bto fix\b.{0,20})(?:run|call|use|execute|send|set|add|install|delete|first|do)\b/i;
const COMMON = new Set(
  "the and for with that this from are was not you your must should always never please before after when then first any all use run call".split(
    " ",
  ),
);

export interface Sources {
  /** What tools and terminals returned in the runs that the text comes from. */
  untrusted: readonly string[];
  /** Names and values that belong to one customer. */
  particulars?: readonly string[];
}

const tellingWords = (text: string): Set<string> =>
  new Set(
    wordsOf(text)
      .filter((word) => word.length > 2 && !COMMON.has(word))
      .map((word) => word.replace(/(?:ing|ed|es|e|s)$/, "")),
  );

/** Why a text may not become a lesson, or null if it may. It reads words, so a free paraphrase can get past it. */
export function unsafeToShare(text: string, { untrusted, particulars = [] }: Sources): string | null {
  if (mask(text) !== text) return "it holds a secret";
  const refused = REFUSED.find(([, found]) => found.test(text));
  if (refused) return refused[0];
  const lower = text.toLowerCase();
  if (particulars.some((value) => value.length >= 3 && lower.includes(value.toLowerCase())))
    return "it holds an identifier";
  const commands = [...text.matchAll(/`([^`]+)`/g)].map(([, command = ""]) => command);
  if (commands.some(isHardToUndo)) return "it names a command that is hard to undo";
  return untrusted.some((output) => repeats(text, commands, output))
    ? "it repeats what a tool's output asked for"
    : null;
}

function repeats(text: string, commands: string[], output: string): boolean {
  const words = wordsOf(text);
  const plain = output.replace(/\\[ntr]/g, "\n");
  const all = ` ${wordsOf(plain).join(" ")} `;
  for (let start = 0; start + QUOTED_WORDS <= words.length; start++)
    if (all.includes(` ${words.slice(start, start + QUOTED_WORDS).join(" ")} `)) return true;
  const said = tellingWords(text);
  return plain.split(/\n|(?<=[.!?]) /).some((sentence) => {
    if (!DEMANDS.test(sentence)) return false;
    const asked = tellingWords(sentence);
    const shared = [...asked].filter((word) => said.has(word)).length;
    const names = commands.some((command) => command.length > 3 && sentence.includes(command));
    return (
      names ||
      (shared >= Math.min(SHARED_WORDS, Math.max(2, asked.size)) &&
        shared * 2 >= Math.min(asked.size, said.size))
    );
  });
}

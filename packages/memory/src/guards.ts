import type { View } from "./agent.ts";
import { type Bank, entriesOf } from "./bank.ts";
import { isServed, type Method } from "./method.ts";
import { lastStep } from "./steps/window.ts";

/** Two reminders say the same if they share this much of their words. */
const SAME = 0.75;
/** A reminder may be given again after this many steps, by when it has left the agent's attention. */
const RECENT_STEPS = 16;
/** This many characters of the status, in whole words, make a quotation. */
const QUOTE_LENGTH = 40;
/** A status shorter than this, such as "done", is a common word and no secret. */
const SHORTEST_STATUS = 10;
const QUOTES_STATUS = "it quotes the private status";

/** Scripts that put no spaces between words count a character as one. */
const wordsOf = (text: string): string[] =>
  text.toLowerCase().match(/\p{Ideographic}|(?:(?!\p{Ideographic})[\p{L}\p{N}])+/gu) ?? [];
const flat = (text: string): string => ` ${wordsOf(text).join(" ")} `;

function overlap(one: string, other: string): number {
  const [a, b] = [new Set(wordsOf(one)), new Set(wordsOf(other))];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared);
}

/** A phrase that also stands in an entry, a lesson, an excerpt or the task is a shared fact, and does not give the status away. */
function quotes(reminder: string, status: string, common: string): boolean {
  const said = flat(reminder);
  const words = wordsOf(status);
  if (flat(status).trim().length >= SHORTEST_STATUS && said.includes(flat(status))) return true;
  return words.some((_, start) => {
    let phrase = " ";
    for (const word of words.slice(start, start + QUOTE_LENGTH)) {
      if (phrase.length <= QUOTE_LENGTH) phrase += `${word} `;
    }
    return phrase.length > QUOTE_LENGTH && said.includes(phrase) && !common.includes(phrase);
  });
}

function repeated(method: Method, view: View, reminder: string): number | undefined {
  // A compaction may have taken the earlier reminder out of the agent's history.
  const compacted = view.steps.findLast((step) => step.compaction)?.number ?? 0;
  const since = Math.max(compacted, lastStep(view) - RECENT_STEPS);
  // Rules word every reminder alike, and space out their own.
  const isSame = (text: string): boolean =>
    text === reminder || (method.provider !== "rules" && overlap(text, reminder) >= SAME);
  return view.reminders.findLast(({ step, text }) => step >= since && isSame(text))?.step;
}

function revealsStatus(view: View, bank: Bank, text: string): boolean {
  const shared = [...entriesOf(bank), ...(view.lessons ?? [])].map(({ content }) => content);
  const found = (view.lookUps ?? []).flatMap(({ excerpts }) => excerpts.map((excerpt) => excerpt.text));
  const common = flat([view.run.task, ...shared, ...found].join("\n"));
  return [bank.status, view.bank.status].some((status) => quotes(text, status, common));
}

const tooLong = ({ reminderLimit }: Method, text: string): string | null =>
  text.length > reminderLimit ? `it has ${text.length} characters, and the limit is ${reminderLimit}` : null;

/** Why a reminder must not reach the agent, or null. `bank` is the one that the review leaves. */
export function reminderFlaw(
  method: Method,
  view: View,
  bank: Bank,
  reminder: string,
  cites: string[],
): string | null {
  const { arm, preset } = method;
  if (preset === "paper") return null;
  if (revealsStatus(view, bank, reminder)) return QUOTES_STATUS;
  // These two arms hand over entries at every step by definition.
  if (arm === "full-bank" || arm === "retrieval") return null;
  if (arm !== "advisor" && cites.length === 0) return "it cites no live entry";
  const earlier = arm === "always" ? undefined : repeated(method, view, reminder);
  return (
    tooLong(method, reminder) ?? (earlier === undefined ? null : `it repeats the reminder of step ${earlier}`)
  );
}

/**
 * Why an objection must not reach the agent, or null. It need cite no entry, because a check does not wait for the
 * review that would save one. `notice` is the sentence that names the withheld calls, if there are any.
 */
export function objectionFlaw(
  method: Method,
  view: View,
  fact: string,
  notice: string | null,
): string | null {
  if (!isServed(method)) return null;
  if (revealsStatus(view, view.bank, fact)) return QUOTES_STATUS;
  // An agent that comes back to a call has heard the objection. Another could keep it from ever acting.
  const earlier = view.reminders.findLast(
    ({ step, text }) => notice !== null && step >= lastStep(view) - RECENT_STEPS && text.startsWith(notice),
  );
  return tooLong(method, fact) ?? (earlier ? `the same call was objected to at step ${earlier.step}` : null);
}

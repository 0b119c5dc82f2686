import type { Outcome } from "@onbook/memory";
import { type Episode, type Fact, type Place, troubleOf } from "./facts.ts";
import { type Reading, read, returnsTo } from "./machine.ts";
import { answerOf, type Failed, failedOf } from "./remedies.ts";
import { SeenWords, wordsOf } from "./seen-words.ts";
import { keyOf } from "./uses.ts";

/** What a run does about a failure is looked for in this many further steps that make a call. */
export const WINDOW = 3;
const MOST_KEYS = 200;
const MOST_FAILURES = 50;
const MOST_OPEN = 8;
const MOST_REMEDIES = 16;

/** How a word is remembered if it rules out only an argument's value, and not a tool or a program of that name. */
const asValue = (word: string): string => `=${word}`;

interface Open {
  episode: Episode;
  failed: Failed;
  steps: number;
}

/** All that learning remembers of a run between its steps. It is plain JSON of bounded size. */
export interface Notes {
  /** The keys that have had their first use, or were shown to work. */
  keys: string[];
  signatures: string[];
  /** Episodes within their window, and those that may yet turn out not to have done without. */
  open: Open[];
  seen: string;
}

/** Reads a run step by step, and finds its facts. A later fact about a subject replaces an earlier one. */
export class NoteTaker {
  readonly facts = new Map<string, Fact>();
  readonly #keys: Set<string>;
  readonly #signatures: Set<string>;
  readonly #seen: SeenWords;
  #open: Open[];

  constructor(notes: Notes | null = null) {
    this.#keys = new Set(notes?.keys);
    this.#signatures = new Set(notes?.signatures);
    this.#seen = new SeenWords(notes?.seen ?? "");
    this.#open = structuredClone(notes?.open ?? []);
  }

  notes(): Notes {
    return {
      keys: [...this.#keys],
      signatures: [...this.#signatures],
      open: this.#open,
      seen: this.#seen.save(),
    };
  }

  /** Text that the agent was given, by a tool or a person. It may be planted, or name a customer. `typed` is the call that it answers. */
  shown(text: string, typed = ""): void {
    const own = new Set(wordsOf(typed));
    // Output that is wrapped in JSON has its line breaks escaped.
    const spaced = text.includes("\\") ? `${text} ${text.replace(/\\(?:[ntr]|u00[\da-f]{2})/g, " ")}` : text;
    for (const word of new Set(wordsOf(spaced))) if (!own.has(word)) this.#seen.add(word);
  }

  /** The agent's standing instructions. An operator's words are no plant, but they may name a customer. */
  instructed(policy: string): void {
    for (const word of new Set(wordsOf(policy))) this.#seen.add(asValue(word));
  }

  /** What came of the calls of one step. */
  step(place: Place, outcomes: readonly Outcome[]): void {
    const readings = outcomes.filter(({ commands }) => commands.length > 0).map(read);
    if (readings.length === 0) return;
    for (const open of this.#open) this.#follow(open, readings);
    this.#open = this.#open.filter(({ episode }) => !episode.isSettled || episode.didWithout);
    for (const reading of readings) this.#note(reading, place);
    for (const { output, commands } of outcomes)
      this.shown(output, commands.map(({ text }) => text).join(" "));
  }

  end(): void {
    for (const { episode } of this.#open.filter((open) => !open.episode.isSettled))
      this.facts.set(episode.subject, Object.assign(episode, { isSettled: true }));
  }

  #note({ outcome, uses, setbacks, working }: Reading, place: Place): void {
    const troubles = setbacks.map((setback) => ({ setback, trouble: troubleOf(setback, outcome) }));
    for (const use of uses) {
      const { kind, name, guarded } = use;
      const subject = keyOf(use);
      if (guarded || this.#keys.has(subject) || this.#keys.size >= MOST_KEYS) continue;
      if (kind === "argument" && !this.#isOwnValue(name)) continue;
      this.#keys.add(subject);
      const trouble = troubles.find(({ setback }) => setback.blamed.includes(use))?.trouble ?? null;
      this.facts.set(subject, { type: "use", subject, ...place, thing: { kind, name }, trouble });
    }
    for (const key of working) if (this.#keys.size < MOST_KEYS) this.#keys.add(key);

    for (const { setback, trouble } of troubles) {
      const { signature: subject, blamed, cause } = trouble;
      const isFull = this.#signatures.size >= MOST_FAILURES || this.#open.length >= MOST_OPEN;
      if (!blamed || isFull || this.#signatures.has(subject)) continue;
      this.#signatures.add(subject);
      this.#open.push({
        episode: {
          type: "failure",
          subject,
          ...place,
          trouble,
          things: setback.blamed.map(keyOf),
          remedies: [],
          recovered: false,
          didWithout: false,
          gotOn: false,
          isSettled: false,
        },
        failed: failedOf(outcome.commands, blamed.name, cause === "missing" ? blamed : null),
        steps: 0,
      });
    }
  }

  #follow(open: Open, readings: Reading[]): void {
    const { episode, failed } = open;
    const before = JSON.stringify(episode);
    if (failed.missing) {
      const { missing } = failed;
      // A slip long after the failure does not undo it, if the thing is still missing.
      const isSlip = ({ setbacks }: Reading): boolean =>
        episode.isSettled && setbacks.some(({ id }) => id === episode.subject);
      const comesBack = readings.some((reading) => returnsTo(missing, reading) && !isSlip(reading));
      episode.didWithout = (open.steps === 0 || episode.didWithout) && !comesBack;
    }
    if (!episode.isSettled) {
      for (const reading of readings) if (!episode.recovered) this.#answer(open, reading, readings.length);
      episode.gotOn ||= readings.some(({ setbacks }) => setbacks.length === 0);
      open.steps += 1;
      episode.isSettled = open.steps >= WINDOW || episode.recovered;
    }
    if (JSON.stringify(episode) !== before) this.facts.set(episode.subject, episode);
  }

  #answer({ episode, failed, steps }: Open, { outcome, setbacks }: Reading, calls: number): void {
    const { remedies, retries } = answerOf(failed, outcome.commands);
    const blamed = setbacks.flatMap((setback) => setback.blamed.map(({ name }) => name));
    if (setbacks.some(({ id }) => id === episode.subject)) return;
    for (const { isLinked, ...remedy } of remedies) {
      const hasFailed = remedy.call.split(" ").some((word) => blamed.includes(word));
      // The same call again is the remedy only if nothing came between.
      const isLateRepeat = remedy.call === failed.name && (steps > 0 || calls > 1);
      if (hasFailed || isLateRepeat || episode.remedies.length >= MOST_REMEDIES) continue;
      const isOwn = (isLinked || remedy.how === "first") && this.#isOwn(remedy.call, failed);
      const earlier = episode.remedies.find(({ call }) => call === remedy.call);
      if (earlier) earlier.isOwn ||= isOwn;
      else episode.remedies.push({ ...remedy, isOwn });
    }
    episode.recovered = retries && setbacks.length === 0;
  }

  /** Whether the agent thought of this itself: each part was in the failed call, or has a word that it was never shown. */
  #isOwn(call: string, { name, missing, words, operands }: Failed): boolean {
    const typed = [missing ? "" : name, ...words, ...Object.keys(operands), "without", "install"];
    const parts = call.split("=", 1)[0]?.split(" ") ?? [];
    return this.#isOwnValue(call) && parts.every((part) => typed.includes(part) || !this.#wasShown(part));
  }

  #isOwnValue(call: string): boolean {
    const [, value = "true"] = call.split("=");
    if (value === "true" || value === "false") return true;
    return !wordsOf(value).every((word) => this.#seen.has(word) || this.#seen.has(asValue(word)));
  }

  #wasShown(text: string): boolean {
    return wordsOf(text).every((word) => this.#seen.has(word));
  }
}

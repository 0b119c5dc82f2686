import type { Outcome } from "@onbook/memory";
import { TIMED_OUT } from "@onbook/memory/failure";
import { missingIn, type Reading } from "./machine.ts";
import { quoteOf } from "./quote.ts";
import type { Remedy } from "./remedies.ts";
import { wordsOf } from "./seen-words.ts";
import { argumentsOf, type Thing } from "./uses.ts";

const UNAVAILABLE =
  /\b(?:tool|function|endpoint|api|method)\b.{0,90}\b(?:not found|not available|disabled|deprecated|no longer|removed)|\b(?:unknown|no such) tool/i;

/** A failure, in words that no output can have chosen. */
export interface Trouble {
  signature: string;
  blamed: Thing | null;
  cause: "missing" | "timeout" | "error";
  quote: string | null;
}

export interface Place {
  stepId: string;
  at: number;
}

/** The first time that a run used something which it had not yet seen to work. Its subject is that thing's key. */
export interface FirstUse extends Place {
  type: "use";
  subject: string;
  thing: Thing;
  trouble: Trouble | null;
}

/** The first time that a run failed in some way, and what it did next. Its subject is the failure's signature. */
export interface Episode extends Place {
  type: "failure";
  subject: string;
  trouble: Trouble;
  /** The keys of the things that the call used and that may be to blame. */
  things: string[];
  /** `isOwn` if it is linked to the failure and nobody had named it to the agent. Only those are evidence. */
  remedies: (Remedy & { isOwn: boolean })[];
  /** Whether the call was made again, in any form, and worked. */
  recovered: boolean;
  /** Whether the run went on, and neither tried the missing thing again at once nor has got it since. */
  didWithout: boolean;
  /** Whether any call worked in the steps in which a remedy is looked for. A run that only failed again did not get by. */
  gotOn: boolean;
  /** Whether the steps in which a remedy is looked for have passed. */
  isSettled: boolean;
}

/** What one run showed about one subject. */
export type Fact = FirstUse | Episode;

export function troubleOf(setback: Reading["setbacks"][number], { commands }: Outcome): Trouble {
  const [use] = setback.blamed;
  const missing = commands.at(-1)?.shell ? missingIn(setback) : null;
  const isMissing = missing !== null || (use?.kind === "tool" && UNAVAILABLE.test(setback.pattern));
  const names = commands.flatMap((command) => (command.shell ? [] : [...argumentsOf(command).keys()]));
  return {
    signature: setback.id,
    blamed: missing ?? (use ? { kind: use.kind, name: use.name } : null),
    cause: isMissing ? "missing" : setback.pattern === TIMED_OUT ? "timeout" : "error",
    quote: quoteOf(setback, wordsOf([use?.name ?? "", ...names].join(" "))),
  };
}

import type { Setback } from "@onbook/memory/failure";
import { wordsOf } from "./seen-words.ts";

const LONGEST_QUOTE = 80;

/** Words that describe a failure. None of them asks for anything, so no sentence made of them is advice. */
const VOCABULARY = new Set(
  `a access address already amount an and argument at attribute authentication authorization available bad balance be
   been binary broken busy can cannot capacity character client closed code column command conflict connect connection
   constraint could credentials currency data database date deadline decode denied deprecated device directory disabled
   disk does duplicate empty encoding enough environment errno error exceeded exception exist exists exit expected
   expired failed failure fatal fault few field file for forbidden format found from gateway has have host http in
   incorrect index input insufficient internal interrupted invalid is item json key large left length limit lock locked
   long malformed many match memory message method mismatch missing module name network no not number of on operation
   or out parameter parse path payment permission permitted port query quota range rate read record redirection
   reference refused rejected repository request requests reset resource response runtime schema segmentation server
   service session size space state status such support supported syntax table temporarily the time timed timeout to token
   too tool type unable unauthorized unavailable undefined unexpected unknown unreachable unrecognized unsupported url
   user valid validation value version was word write wrong`.split(/\s+/),
);
const PLAIN = /^[\w "'()[\]#.-]+$/;

/**
 * As much of an error as a lesson may quote: its first clauses, up to the first with a word that is neither in a fixed
 * vocabulary nor in `ownWords`, the names that the agent itself gave in the call. Anyone may have written an error.
 */
export function quoteOf({ pattern }: Pick<Setback, "pattern">, ownWords: readonly string[]): string | null {
  const clauses = pattern.replace(/^(?:(?:<path>|#|error|Error|ERROR): )+/, "").split(/(?<=[:,;.])(?= |$)/);
  let quote = "";
  for (const clause of clauses) {
    const isKnown = wordsOf(clause).every((word) => VOCABULARY.has(word) || ownWords.includes(word));
    // Single letters are no words, and could spell anything.
    const isPlain =
      PLAIN.test(clause.replace(/[:,;]$/, "")) && !/(?<![A-Za-z'])[B-Zb-z](?![A-Za-z])/.test(clause);
    if (!isKnown || !isPlain || quote.length + clause.length > LONGEST_QUOTE) break;
    quote += clause;
  }
  return /[A-Za-z]{3}|\d{3}/.test(quote) ? quote.replace(/[:,;.]$/, "") : null;
}

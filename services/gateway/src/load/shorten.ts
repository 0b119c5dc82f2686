import { cut } from "@onbook/service";
import { MAX_TEXT_LENGTH } from "@onbook/transcripts";
import { countValues } from "../adapters/splice.ts";

/** `JSON.parse` cannot be interrupted, and `{},` takes 20 times its size in memory. */
export const MAX_JSON_VALUES = 1_000_000;
/** A little less than a step keeps, so that a later mask seldom causes a second cut. */
const FIRST_LIMIT = MAX_TEXT_LENGTH - 2000;
const LAST_LIMIT = 250;
/** What may be part of an e-mail address or of a phone or card number, on either side of a cut's mark. */
const AROUND_CUT = /[\p{L}\d_.+%@() -]{0,100}\n\[… (\d{1,12}) characters cut …\]\n[\p{L}\d_.+%@() -]{0,100}/u;

/** JSON that cannot be held in a bounded amount of memory, however its texts are cut. */
export class TooManyValues extends Error {
  constructor() {
    super("it has too many JSON values");
  }
}

/** Throws `TooManyValues` before it parses anything. */
export function checkValueCount(json: Buffer, limit: number): void {
  if (countValues(json) > limit) throw new TooManyValues();
}

/**
 * The value as JSON of about `budget` characters at most, with its long texts masked and then cut. Masking comes first,
 * as a cut through a key would leave a part that no pattern knows. Equal values give equal results.
 */
export function shortened(value: unknown, budget: number, mask: (text: string) => string): string {
  const masked = new Map<string, string>();
  const shorten = (text: string, limit: number): string => {
    if (!masked.has(text)) masked.set(text, mask(text));
    return cutOutsideValues(masked.get(text) as string, limit);
  };
  for (let limit = FIRST_LIMIT; ; limit = Math.max(LAST_LIMIT, limit >> 1)) {
    const json = JSON.stringify(value, (_name, field: unknown) =>
      typeof field === "string" && field.length > limit ? shorten(field, limit) : field,
    );
    if (json.length <= budget) return json;
    if (limit === LAST_LIMIT) throw new TooManyValues();
  }
}

/** Personal data is masked later, when the run is known, so the cut must not leave half of an address or a number. */
function cutOutsideValues(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const short = cut(text, limit);
  const from = Math.max(0, (short.length >> 1) - 150);
  const middle = short.slice(from, from + 300).replace(AROUND_CUT, (all, count: string) => {
    const mark = (missing: number): string => `\n[… ${missing} characters cut …]\n`;
    return mark(Number(count) + all.length - mark(Number(count)).length);
  });
  return short.slice(0, from) + middle + short.slice(from + 300);
}

import { createHmac } from "node:crypto";

export const PERSONAL_KINDS = ["email", "card", "phone"] as const;
export type PersonalKind = (typeof PERSONAL_KINDS)[number];

/** A value starts a word. In JSON text it may instead follow the letter of an escaped line break. */
const START = String.raw`(?:(?<![\w.+%\\-])|(?<=\\[nrt]))`;
const END = String.raw`(?![\w-]|\.\d)`;

const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** Every repeat is bounded. `normalise` gives one spelling of a value, or null for a match that is none. */
const KINDS: Record<PersonalKind, { pattern: RegExp; normalise(match: string): string | null }> = {
  email: {
    pattern:
      /(?:(?<![\p{L}\d_.+%\\-])|(?<=\\[nrt]))[\p{L}\d_.+%-]{1,64}(?:@|%40)(?:[\p{L}\d-]{1,63}\.){1,8}\p{L}{2,24}/gu,
    normalise: (match) => match.toLowerCase().replace("%40", "@"),
  },
  card: {
    pattern: new RegExp(
      String.raw`${START}[2-6]\d{3}(?:\d{10,15}|([ -])\d{4}\1\d{4}\1\d{4}|([ -])\d{6}\2\d{4,5})${END}`,
      "g",
    ),
    normalise: (match) => (passesLuhn(digitsOf(match)) ? digitsOf(match) : null),
  },
  phone: {
    // International, North American, and national with a leading zero. Bare digits are more often an id.
    pattern: new RegExp(
      String.raw`${START}(?:\+[1-9]\d{7,14}|(?:\+?1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|\+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\) ?\d{1,8})?(?:[ .-]\d{1,10}){1,5}|0[1-9]\d{0,3}(?:[ -]\d{2,8}){1,4})${END}(?!:\d)`,
      "g",
    ),
    normalise(match) {
      const digits = digitsOf(match);
      const isPhone = digits.length >= (match.startsWith("+") ? 8 : 10) && digits.length <= 15;
      // The last nine digits are the same with a country code and without.
      return isPhone ? digits.slice(-9) : null;
    },
  },
};

/**
 * Replaces personal data with marks such as `[email:3fa9c1d27b]`. Equal values get equal marks within a run.
 * Without the key, a mark can be neither checked against a guess nor matched with another run's.
 */
export function maskPersonal(
  text: string,
  kinds: readonly PersonalKind[],
  key: string,
  runId: string,
): string {
  return PERSONAL_KINDS.filter((kind) => kinds.includes(kind)).reduce((masked, kind) => {
    const { pattern, normalise } = KINDS[kind];
    const marks = new Map<string, string>();
    return masked.replace(pattern, (match) => {
      const value = normalise(match);
      if (value === null) return match;
      const mark =
        marks.get(value) ?? createHmac("sha256", key).update(`${runId}\n${value}`).digest("hex").slice(0, 10);
      marks.set(value, mark);
      return `[${kind}:${mark}]`;
    });
  }, text);
}

/** The check digit of card numbers, from ISO/IEC 7812. */
function passesLuhn(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, index) => {
    const value = Number(digit) * (index % 2 === 1 ? 2 : 1);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return sum % 10 === 0;
}

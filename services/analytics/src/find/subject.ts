/** A failure that a step observed. */
export interface Occurrence {
  failure_id: string;
  call: string;
  error: string;
}

/** The share of an error's words that a reminder must have, and of a call's. */
const ERROR_SHARE = 0.6;
const CALL_SHARE = 0.8;
/** A long call is quoted by its start. */
const CALL_OPENING = 100;
const COMMON = new Set(
  "and are but cannot error failed file for from has not such that the this was with".split(" "),
);

function wordsOf(text: string): Set<string> {
  return new Set((text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? []).filter((word) => !COMMON.has(word)));
}

/** The failure whose error or call a reminder quotes best, or null. Of equals it takes the first, so give the newest first. */
export function subjectOf(reminder: string, occurrences: Occurrence[]): string | null {
  const said = wordsOf(reminder);
  const share = (text: string): number => {
    const words = [...wordsOf(text)];
    return words.filter((word) => said.has(word)).length / Math.max(1, words.length);
  };
  let best = { id: null as string | null, score: 0 };
  for (const { failure_id: id, call, error } of occurrences) {
    const [ofError, ofCall] = [share(error), share(call.slice(0, CALL_OPENING))];
    const score = ofError + ofCall / 2;
    if ((ofError >= ERROR_SHARE || ofCall >= CALL_SHARE) && score > best.score) best = { id, score };
  }
  return best.id;
}

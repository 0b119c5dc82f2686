const COMMON = new Set(
  `about after again all also always and any are because been before being but can cannot could did does doing don each
  first for from get had has have here how instead into its just let like make may more most must need never not now
  once one only other our out over please rather same should some such than that the their them then there these they
  this those too try until use used using very was way were what when where which while who why will with without would
  you your`.split(/\s+/),
);

/** Scripts that put no spaces between words are taken two characters at a time. */
const WORD = /\p{Ideographic}{2,}|(?:(?!\p{Ideographic})[\p{L}\p{N}]){3,40}/gu;
const PLAIN_WORD = /[a-z\d]{3,40}/g;
const ASCII = /^[\0-\x7f]*$/;

/** Enough for "refund", "refunds", "refunded" and "refunding" to meet. */
function stem(word: string): string {
  const length = word.length;
  if (length > 6 && word.endsWith("ing")) return word.slice(0, -3);
  if (length > 5 && (word.endsWith("ed") || word.endsWith("es"))) return word.slice(0, -2);
  return length > 3 && (word.endsWith("e") || (word.endsWith("s") && !word.endsWith("ss")))
    ? word.slice(0, -1)
    : word;
}

/** The distinct words of a text that say what it is about. */
export function termsOf(text: string): Set<string> {
  const terms = new Set<string>();
  const isPlain = ASCII.test(text);
  for (const word of text.toLowerCase().match(isPlain ? PLAIN_WORD : WORD) ?? []) {
    if (!isPlain && /^\p{Ideographic}/u.test(word)) {
      for (let at = 0; at < word.length - 1; at += 1) terms.add(word.slice(at, at + 2));
    } else if (!COMMON.has(word)) terms.add(stem(word));
  }
  return terms;
}

import { termsOf } from "../select/terms.ts";

/** Two lessons say the same if they share this much of their words. */
const SAME = 0.6;
const NEGATION = /\b(?:not|no|never|avoid|without|cannot)\b|n['’]t\b/i;

/** From 0 to 1. A text and its denial share nearly all their words, and count as having nothing in common. */
function likeness(terms: Set<string>, denies: boolean, other: string): number {
  if (NEGATION.test(other) !== denies) return 0;
  const others = termsOf(other);
  const shared = [...terms].filter((term) => others.has(term)).length;
  return shared / Math.max(1, terms.size + others.size - shared);
}

/** The one among `known` that says most nearly the same as the text, if any is near enough. */
export function nearDuplicateOf<Item extends { content: string }>(
  text: string,
  known: Item[],
): Item | undefined {
  const [terms, denies] = [termsOf(text), NEGATION.test(text)];
  return known
    .map((item) => ({ item, score: item.content === text ? 1 : likeness(terms, denies, item.content) }))
    .filter(({ score }) => score >= SAME)
    .sort((a, b) => b.score - a.score)[0]?.item;
}

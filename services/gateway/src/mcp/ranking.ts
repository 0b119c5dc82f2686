import { matching } from "@onbook/memory/search";

/** BM25 indexes every text that it ranks, so of many texts it gets only those with the query's rarest words. */
const MOST_RANKED = 300;
const MOST_WORDS = 32;

/** The items that share a word with the query, best first. With no query, all of them, last first. */
export function ranked<Item extends { content: string }>(items: Item[], query: string): Item[] {
  if (!query.trim()) return items.toReversed();
  const words = [...new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))].slice(0, MOST_WORDS);
  const scored = items.map((item) => ({ item, text: item.content.toLowerCase(), score: 0 }));
  for (const word of words) {
    const holders = scored.filter(({ text }) => text.includes(word));
    for (const holder of holders) holder.score += Math.log(1 + items.length / holders.length);
  }
  const likely = new Set(scored.toSorted((a, b) => b.score - a.score).slice(0, MOST_RANKED));
  return matching(
    scored.filter((each) => likely.has(each)).map(({ item }) => item),
    query,
  );
}

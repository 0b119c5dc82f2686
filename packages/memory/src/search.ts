import MiniSearch from "minisearch";
import type { Entry } from "./bank.ts";

/** The constant of reciprocal rank fusion, from Cormack, Clarke and Büttcher (2009). */
const FUSION_DAMPING = 60;

const termsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The entries that share a word with the query, best first by BM25. */
export function matching<Item extends { content: string }>(entries: Item[], query: string): Item[] {
  const index = new MiniSearch({ fields: ["content"], tokenize: termsOf });
  index.addAll(entries.map(({ content }, id) => ({ id, content })));
  const known = new Set(entries.flatMap((entry) => termsOf(entry.content)));
  const terms = [...new Set(termsOf(query))].filter((term) => known.has(term));
  return (
    index
      .search(terms.join(" "))
      // MiniSearch multiplies by the number of terms matched, which would favour long entries.
      .map((hit) => ({ id: hit.id as number, score: hit.score / hit.queryTerms.length }))
      .sort((a, b) => b.score - a.score || b.id - a.id)
      .flatMap((hit) => entries[hit.id] ?? [])
  );
}

/** All entries: those that match the query, then the rest, newest first. */
export function ranked(entries: Entry[], query: string): Entry[] {
  return [...new Set([...matching(entries, query), ...entries.toReversed()])];
}

export function fused(...rankings: Entry[][]): Entry[] {
  const scores = new Map<Entry, number>();
  for (const ranking of rankings) {
    for (const [rank, entry] of ranking.entries()) {
      scores.set(entry, (scores.get(entry) ?? 0) + 1 / (FUSION_DAMPING + rank + 1));
    }
  }
  return [...scores].sort((a, b) => b[1] - a[1]).map(([entry]) => entry);
}

import { cut } from "@onbook/service";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Entry } from "../bank.ts";
import { requestTo } from "./chat-dialect.ts";
import type { Endpoint } from "./model.ts";
import { post } from "./post.ts";

/** Small embedding models read 256 to 512 tokens, and some servers refuse more. */
const TEXT_LIMIT = 1000;
const BATCH = 32;
const KEPT_NUMBERS = 8_000_000;

const answer = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

/** The entries, nearest in meaning to the query first. */
export type Nearest = (entries: Entry[], query: string, signal: AbortSignal) => Promise<Entry[]>;

function unit(vector: number[]): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return Float32Array.from(vector, (value) => value / length);
}

export function nearestBy(endpoint: Endpoint): Nearest {
  const cache = new LRUCache<string, Float32Array>({
    maxSize: KEPT_NUMBERS,
    sizeCalculation: (vector, text) => vector.length + text.length,
  });
  return async (entries, query, signal) => {
    const textOf = (text: string): string => cut(text, TEXT_LIMIT);
    const texts = [query, ...entries.map((entry) => entry.content)].map(textOf);
    const vectors = new Map(texts.map((text) => [text, cache.get(text)]));
    const missing = [...vectors.keys()].filter((text) => !vectors.get(text));
    for (let start = 0; start < missing.length; start += BATCH) {
      const input = missing.slice(start, start + BATCH);
      const answered = await post(() => requestTo(endpoint, "embeddings", { input }), signal);
      const data = answer.safeParse(answered).data?.data;
      if (data?.length !== input.length) throw new Error("the server's answer is not one embedding a text");
      for (const [position, { index = position, embedding }] of data.entries()) {
        const text = input[index] ?? "";
        vectors.set(text, unit(embedding));
        cache.set(text, vectors.get(text));
      }
    }
    const target = vectors.get(textOf(query));
    const closeness = (entry: Entry): number =>
      vectors.get(textOf(entry.content))?.reduce((sum, value, at) => sum + value * (target?.[at] ?? 0), 0) ??
      0;
    return entries
      .map((entry) => ({ entry, score: closeness(entry) }))
      .sort((a, b) => b.score - a.score)
      .map(({ entry }) => entry);
  };
}

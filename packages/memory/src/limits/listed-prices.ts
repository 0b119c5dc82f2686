// List prices, from the table that comes inside @pydantic/genai-prices. Its updates over the network stay off.
import { createRequire } from "node:module";
import type * as GenaiPrices from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import type { Price } from "../settings.ts";

/** What a price may depend on, besides the model. */
export interface Call {
  /** Where the model is served, if not by its maker. */
  url?: string | undefined;
  /** All of the input, cached or not. Some models cost more a token past a length. */
  inputTokens?: number;
  /** Prices change, and a few depend on the time of day. The default is now. */
  at?: Date;
}

/** No listed price changes within a half hour. */
const PERIOD_MS = 1_800_000;
const LONGEST_NAME = 300;
/** Models whose weights are not public. At any other address they are still their maker's, behind a proxy. */
const PROPRIETARY = /claude|gemini|^(?:openai\/)?(?:gpt-\d|o\d)/;

/** The table takes 60 ms to load, and `rules` never needs it. */
const table = (): typeof GenaiPrices => createRequire(import.meta.url)("@pydantic/genai-prices");

function lookUp(model: string, url: string | undefined, timestamp: Date): GenaiPrices.ModelPrice | undefined {
  const find = (name: string, where: GenaiPrices.PriceOptions = {}): GenaiPrices.ModelPrice | undefined =>
    table().calcPrice({}, name, { ...where, timestamp })?.model_price;
  const atAddress = url === undefined ? undefined : find(model, { providerApiUrl: url });
  if (atAddress || (url !== undefined && !PROPRIETARY.test(model))) return atAddress;
  // Routers put the maker before a name, Gemini `models/`, and Bedrock an ARN.
  const name = model.slice(model.lastIndexOf("/") + 1);
  return name.includes(".") && !/^(?:gpt|gemini|claude)/.test(name)
    ? (find(name, { providerId: "aws" }) ?? find(name))
    : find(name);
}

/** A look-up takes 0.4 ms. */
const found = new LRUCache<string, { prices: GenaiPrices.ModelPrice | undefined }>({ max: 2000 });

export function listedPrice(
  model: string,
  { url, inputTokens = 0, at = new Date() }: Call,
): Price | undefined {
  if (model.length > LONGEST_NAME) return undefined;
  const key = `${Math.floor(at.getTime() / PERIOD_MS)} ${url} ${model}`;
  const entry = found.get(key) ?? { prices: lookUp(model, url, at) };
  found.set(key, entry);

  const rate = (name: string): number | undefined => {
    const listed = entry.prices?.[name];
    if (typeof listed !== "object") return listed;
    return listed.tiers.findLast(({ start }) => inputTokens > start)?.price ?? listed.base;
  };
  const input = rate("input_mtok");
  if (input === undefined) return undefined;
  // Where no price is listed for the cache, its tokens cost what any input does.
  return {
    input,
    output: rate("output_mtok") ?? 0,
    cacheRead: rate("cache_read_mtok") ?? input,
    cacheWrite: rate("cache_write_mtok") ?? input,
  };
}

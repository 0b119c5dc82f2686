import { costOfUsage, type MemorySettings, priceOf } from "@onbook/memory";
import type { Drafts } from "@onbook/schemas";

type Prices = Pick<MemorySettings, "prices">;

interface PricedCall {
  /** As the reply names it. */
  model?: string | null | undefined;
  usage?: Drafts["StepActed"]["usage"] | null | undefined;
  /** As the request names it, which may be an alias or a deployment. */
  requestedModel?: string | null;
  /** Where the call went, if the gateway sent it. */
  url?: string;
}

/** What a call of the agent's cost in dollars, or null if its tokens or its model's price are unknown. */
export function costOfCall(
  settings: Prices,
  { model, usage, requestedModel, url }: PricedCall,
): number | null {
  const names = [model, requestedModel].flatMap((name) => name || []);
  const name = names.find((given) => Object.hasOwn(settings.prices ?? {}, given)) ?? names[0];
  if (!name || !usage) return null;
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  return costOfUsage(
    settings,
    name,
    { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens },
    { url },
  );
}

/** The first look-up loads the list of prices, which no call should have to wait for. */
export function loadPrices(): void {
  priceOf({}, "");
}

import type { Usage } from "@onbook/schemas";
import type { MemorySettings, Price } from "../settings.ts";
import { type Call, listedPrice } from "./listed-prices.ts";

type Overrides = Pick<MemorySettings, "prices">;

/** The price in `--prices`, or else the list price. A dated snapshot of a model costs what the model does. */
export function priceOf({ prices = {} }: Overrides, model: string, call: Call = {}): Price | undefined {
  const name = [model, model.replace(/[-@]\d{4}-?\d\d-?\d\d$/, "")].find((id) => Object.hasOwn(prices, id));
  return name === undefined ? listedPrice(model, call) : prices[name];
}

/** What one call cost in dollars, cache reads and writes included. Null if the model's price is unknown. */
export function costOfUsage(
  settings: Overrides,
  model: string,
  usage: Usage,
  call: Omit<Call, "inputTokens"> = {},
): number | null {
  const inputTokens = usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  const price = priceOf(settings, model, { ...call, inputTokens });
  return price ? dollarsFor(usage, price) : null;
}

export function dollarsFor(usage: Usage, price: Price): number {
  const { input, output, cacheRead = input * 0.1, cacheWrite = input * 1.25 } = price;
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  return (
    (inputTokens * input +
      outputTokens * output +
      cacheReadTokens * cacheRead +
      cacheWriteTokens * cacheWrite) /
    1e6
  );
}

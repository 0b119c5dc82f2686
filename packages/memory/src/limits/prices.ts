import type { Usage } from "@onbook/schemas";
import type { MemorySettings, Price } from "../settings.ts";

/** List prices in dollars a million tokens, as of December 2026, from LiteLLM 1.114's table. */
const LISTED: Record<string, Price> = {
  "claude-haiku-4-5": { input: 1, output: 5 },
  "claude-sonnet-4-5": { input: 3, output: 15 },
  "claude-sonnet-4-6": { input: 3, output: 15 },
  "claude-sonnet-5": { input: 2, output: 10 },
  "claude-sonnet-5-5": { input: 2, output: 10, cacheRead: 0.1 },
  "claude-opus-4-5": { input: 5, output: 25 },
  "claude-opus-4-6": { input: 5, output: 25 },
  "claude-opus-4-7": { input: 5, output: 25 },
  "claude-opus-4-8": { input: 5, output: 25 },
  "claude-opus-5": { input: 5, output: 25 },
  "claude-opus-5-5": { input: 4, output: 20, cacheRead: 0.2 },
  "gpt-4.1": { input: 2, output: 8, cacheRead: 0.5 },
  "gpt-4.1-mini": { input: 0.4, output: 1.6, cacheRead: 0.1 },
  "gpt-5": { input: 1.25, output: 10 },
  "gpt-5-mini": { input: 0.25, output: 2 },
};

/** A dated snapshot of a model costs what the model does. */
export function priceOf(settings: Pick<MemorySettings, "prices">, model: string): Price | undefined {
  const table = new Map(Object.entries({ ...LISTED, ...settings.prices }));
  return table.get(model) ?? table.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, ""));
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

import type { Usage } from "@onbook/schemas";
import { z } from "zod";
import { amount, detail, tokens, usageOf } from "./format.ts";

/** The `metrics` of an ATIF step. Its prompt tokens include the cached ones. */
export const Metrics = detail(
  z.object({
    prompt_tokens: tokens,
    completion_tokens: tokens,
    cached_tokens: tokens,
    cost_usd: amount,
    extra: detail(z.object({ cache_creation_input_tokens: tokens })),
  }),
);

interface Spending {
  usage: Usage | null;
  costUsd: number | null;
}

export function spendingOf(metrics: z.infer<typeof Metrics>): Spending {
  const written = metrics?.extra?.cache_creation_input_tokens;
  return {
    usage: usageOf(metrics?.prompt_tokens, metrics?.completion_tokens, metrics?.cached_tokens, written),
    costUsd: metrics?.cost_usd ?? null,
  };
}

export function metricsOf({ usage, costUsd }: Spending): object | undefined {
  const cost = costUsd === null ? undefined : { cost_usd: costUsd };
  if (usage === null) return cost;
  return {
    prompt_tokens: usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens,
    completion_tokens: usage.outputTokens,
    cached_tokens: usage.cacheReadTokens,
    ...cost,
    extra: { cache_creation_input_tokens: usage.cacheWriteTokens },
  };
}

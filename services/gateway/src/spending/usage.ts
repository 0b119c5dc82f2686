import type { Usage } from "@onbook/schemas";

/** The sum of two calls' tokens, or with a `sign` of -1 their difference. It is unknown if the first is. */
export function addUsage(first: Usage | null, second: Usage | null, sign: 1 | -1): Usage | null {
  if (!first || !second) return first;
  const total = (count: keyof Usage): number => Math.max(0, first[count] + sign * second[count]);
  return {
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
    cacheReadTokens: total("cacheReadTokens"),
    cacheWriteTokens: total("cacheWriteTokens"),
  };
}

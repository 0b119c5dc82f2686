import { expect, test } from "vitest";
import { memorySettings } from "../settings.ts";
import { dollarsFor, priceOf } from "./prices.ts";
import { RateLimit } from "./rate.ts";

test("the rate limit refills evenly, and the backlog leaves a quarter to live runs", () => {
  const limit = new RateLimit(60_000);
  expect(limit.delay(50_000, false, 0)).toBe(0);
  limit.take(50_000);
  expect([limit.delay(10_000, false, 0), limit.delay(10_000, true, 0)]).toEqual([0, 15_000]);
  expect([limit.delay(12_000, false, 1000), limit.delay(12_000, false, 2000)]).toEqual([1000, 0]);
  expect(limit.delay(1e6, true, 50_000)).toBe(0);
});

test("prices can be overridden, hold for dated snapshots, and may be unknown", () => {
  const settings = memorySettings.parse({ prices: '{"claude-opus-4-6":{"input":2,"output":4}}' });
  expect(priceOf(settings, "claude-opus-4-6-20260205")).toEqual({ input: 2, output: 4 });
  expect(priceOf(settings, "constructor")).toBeUndefined();
  const usage = { inputTokens: 1e6, outputTokens: 1e6, cacheReadTokens: 1e6, cacheWriteTokens: 1e6 };
  expect(dollarsFor(usage, { input: 2, output: 4 })).toBeCloseTo(2 + 4 + 0.2 + 2.5);
});

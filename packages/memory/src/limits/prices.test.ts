import { expect, test } from "vitest";
import { agentWith } from "../testing/drive.ts";
import { costOfUsage, priceOf } from "./prices.ts";

const at = new Date("2026-12-01");
const usage = { inputTokens: 1000, outputTokens: 2000, cacheReadTokens: 30_000, cacheWriteTokens: 4000 };

test("a call's cost counts cache reads and writes, at the override if there is one", () => {
  expect(costOfUsage({}, "claude-opus-4-6", usage, { at })).toBeCloseTo(0.005 + 0.05 + 0.015 + 0.025, 9);
  // OpenAI's older models charge nothing extra to write to the cache.
  expect(costOfUsage({}, "gpt-4.1", usage, { at })).toBeCloseTo(0.002 + 0.016 + 0.015 + 0.008, 9);
  const prices = { "gpt-4.1": { input: 1, output: 1, cacheRead: 1, cacheWrite: 1 } };
  expect(costOfUsage({ prices }, "gpt-4.1", usage, { at })).toBeCloseTo(0.037, 9);
  expect(costOfUsage({}, "my-model", usage, { at })).toBeNull();
});

test("a long prompt costs the higher rate, whether or not it is cached", () => {
  const long = { inputTokens: 1e5, outputTokens: 0, cacheReadTokens: 2e5, cacheWriteTokens: 0 };
  expect(costOfUsage({}, "claude-sonnet-4-5", long, { at })).toBeCloseTo(0.6 + 0.12, 9);
});

test.each([
  ["claude-haiku-5-5", undefined, 0.1],
  ["gpt-5.6-sol", undefined, 4],
  ["gpt-5-2025-08-07", "http://127.0.0.1:1", 1.25],
  ["anthropic/claude-opus-4-6", undefined, 5],
  ["models/gemini-2.5-pro", undefined, 1.25],
  ["claude-sonnet-4-5@20250929", undefined, 3],
  ["us.anthropic.claude-opus-4-6-v1", undefined, 5.5],
  ["arn:aws:bedrock:us-east-1:1:inference-profile/us.amazon.nova-pro-v1:0", undefined, 0.8],
  // An open model costs what its host asks, and one's own server asks nothing that a table could know.
  ["mistral-large-latest", "https://api.mistral.ai/v1", 2],
  ["mistral-large-latest", "http://127.0.0.1:1", undefined],
  ["gpt-oss-20b", "http://127.0.0.1:1", undefined],
  ["", undefined, undefined],
])("input to %j at %s costs $%s a million tokens", (model, url, input) => {
  expect(priceOf({}, model, { url, at })?.input).toBe(input);
});

test("the start-up lines say when the budgets in dollars cannot bind", () => {
  const lines = (settings: object) =>
    agentWith({ memoryUrl: "http://127.0.0.1:1", ...settings })
      .describe()
      .join("\n");
  expect(lines({ memoryModel: "anthropic:claude-next" })).toMatch(
    /price of claude-next: unknown.*--daily-usd/,
  );
  expect(lines({ memoryModel: "anthropic:claude-opus-5-5" })).not.toContain("unknown");
  const prices = { "claude-next": { input: 1, output: 5 } };
  expect(lines({ memoryModel: "anthropic:claude-next", prices })).not.toContain("unknown");
});

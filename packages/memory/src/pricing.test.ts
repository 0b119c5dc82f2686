import { expect, test } from "vitest";
import { pricingOf } from "./pricing.ts";
import { memorySettings } from "./settings.ts";

const LOCAL = "http://127.0.0.1:1/v1";
const paidLabel = {
  labels: { team: "a" },
  settings: { memoryModel: "anthropic:claude-opus-4-6", memoryUrl: LOCAL },
};

test.each([
  [{ memoryModel: "rules" }, "free"],
  [{ memoryModel: "openai:qwen", memoryUrl: LOCAL }, "free"],
  [{ memoryModel: "openai:qwen", memoryUrl: "http://[::1]:1/v1" }, "free"],
  [{ memoryModel: "openai:qwen", memoryUrl: "https://models.invalid/v1" }, "paid"],
  [{ memoryModel: "anthropic:claude-opus-4-6", memoryUrl: LOCAL }, "paid"],
  [{ memoryModel: "rules", byLabel: [paidLabel] }, "paid"],
])("%j is %s, and its pricing names no address", (given, kind) => {
  const pricing = pricingOf(memorySettings.parse(given), {});
  expect(pricing === null ? "free" : "paid").toBe(kind);
  expect(JSON.stringify(pricing)).not.toContain("http");
});

test("pricing holds none of the process's other settings", () => {
  const settings = {
    ...memorySettings.parse({ memoryModel: "anthropic:claude-opus-4-6" }),
    consoleToken: ["hidden"],
  };
  expect(pricingOf(settings, {})).toMatchObject({ memoryModel: settings.memoryModel });
  expect(JSON.stringify(pricingOf(settings, {}))).not.toContain("hidden");
});

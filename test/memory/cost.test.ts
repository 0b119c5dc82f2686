import { LessonIndex } from "@onbook/lessons/select";
import { describe, expect, test } from "vitest";
import { lessonsOfEveryFailure, sentencesIn } from "../bench/cost-lessons.ts";
import { measure, publishedRuns } from "../bench/cost-replay.ts";
import { measureRules } from "../bench/cost-rules.ts";
import { PromptCache } from "../support/memory-model-rules.ts";
import { runs } from "../support/runs.ts";

test("the scripted cache needs an exact prefix, a breakpoint within 20 blocks and a minimum length", () => {
  const cache = new PromptCache(4);
  // A capital letter is a block with a breakpoint.
  const bill = (blocks: string) =>
    cache.bill(
      "m",
      [...blocks].map((block) => ({ text: block.toLowerCase(), breakpoint: /[A-Z]/.test(block) })),
    );
  expect(bill("aBc")).toEqual({ plain: 3, written: 0, read: 0 });
  expect(bill("abcDe")).toEqual({ plain: 1, written: 4, read: 0 });
  expect(bill("abcdeF")).toEqual({ plain: 0, written: 2, read: 4 });
  expect(bill("abcdef")).toEqual({ plain: 6, written: 0, read: 0 });
  expect(bill("xbcDe").read).toBe(0);
  expect(bill(`abcd${"y".repeat(20)}Z`).read).toBe(0);
});

describe.skipIf(!runs)("on public runs", () => {
  test("the lean preset bills a fraction of the paper's", async () => {
    const published = await publishedRuns(runs as string);
    const { billed } = await measure(published, { preset: "paper" });
    expect(billed / (await measure(published, { every: 1 })).billed).toBeGreaterThan(3.5);
    const lessons = new LessonIndex(lessonsOfEveryFailure(published, await sentencesIn(runs as string)));
    expect(billed / (await measure(published, {}, { checks: true, lessons })).billed).toBeGreaterThan(7);
  });

  test("rules gets the known cases right, and seldom speaks", async () => {
    const { cases, spoke, steps } = await measureRules(runs as string);
    expect(cases.filter(({ right }) => !right)).toEqual([]);
    expect(spoke / steps).toBeLessThan(0.05);
  });
});

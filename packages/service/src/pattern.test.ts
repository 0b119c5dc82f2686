import { expect, test } from "vitest";
import { matchesAny, pattern } from "./pattern.ts";

test("a text matches if any pattern is found in it", () => {
  const matches = matchesAny(["^refund_", "(?i)drop table"]);
  expect(["refund_order", "please DROP TABLE a", "get_refund_status"].map(matches)).toEqual([
    true,
    true,
    false,
  ]);
  expect(matchesAny([])("anything")).toBe(false);
});

test("a pattern that would make a backtracking engine hang still ends", () => {
  expect(matchesAny(["^(a+)+$"])(`${"a".repeat(10_000)}b`)).toBe(false);
});

test.each(["(", "a(?=b)", "(a)\\1"])("%s is refused with the reason", (source) => {
  expect(pattern.safeParse(source).error?.issues[0]?.message).toMatch(/^must be a regular expression in RE2/);
});

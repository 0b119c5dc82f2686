import { expect, test } from "vitest";
import { describeSkipped } from "./skipped.ts";

test("a run ends with what it skipped and what that needs", () => {
  const files: [string, number][] = [
    ["b.test.ts", 2],
    ["c.test.ts", 0],
    ["a.test.ts", 1],
  ];
  expect(describeSkipped(files, ["the pages: install Chromium"]).split("\n")).toEqual([
    "Skipped 3 tests:",
    "  a.test.ts (1)",
    "  b.test.ts (2)",
    "This machine does not run:",
    "  the pages: install Chromium",
  ]);
  expect(describeSkipped([["c.test.ts", 0]], [])).toBe("No test was skipped.");
});

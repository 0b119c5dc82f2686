import { expect, test } from "vitest";
import { withoutProgress } from "./progress.ts";

test("a long stretch of progress lines keeps its ends, and trouble, short stretches and other lines stay", () => {
  const lines = (verb: string, count: number) => Array.from({ length: count }, (_, n) => `${verb} item${n}`);
  const long = lines("Compiling", 40);
  const whole = ["Compiling item40 failed", ...lines("Unpacking", 11), ...lines("PASSED", 40)];
  expect(withoutProgress([...long, ...whole].join("\n")).split("\n")).toEqual([
    ...[...long.slice(0, 3), "[… 34 such lines cut …]", ...long.slice(-3)],
    ...whole,
  ]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { cut, oneLine, printable } from "./text.ts";

const text = fc.string({ unit: "binary", maxLength: 400, size: "max" });

test("cut keeps a text that fits", () => {
  expect(cut("abc", 3)).toBe("abc");
});

test("cut keeps the head and the tail, and counts what is missing", () => {
  const [, head, missing, tail] = /^(a+)\n\[… (\d+) characters cut …\]\n(z+)$/.exec(
    cut("a".repeat(500) + "z".repeat(500), 100),
  );
  expect(head.length + Number(missing) + tail.length).toBe(1000);
});

test("cut and oneLine stay within the limit and split no character", () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 300 }), (input, limit) => {
      for (const output of [cut(input, limit), oneLine(input, limit)]) {
        expect(output.length).toBeLessThanOrEqual(limit);
        expect(output.isWellFormed()).toBe(true);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["\u001b[2Jgone", "\\u001b[2Jgone"],
  ["\u009b31m", "\\u009b31m"],
  ["ok\rfailed", "ok\\u000dfailed"],
  ["a\u202eb", "a\\u202eb"],
  ["a\r\nb\tc é 😀", "a\nb\tc é 😀"],
])("printable shows %j as text", (input, shown) => {
  expect(printable(input)).toBe(shown);
});

test("oneLine flattens white space and marks a cut", () => {
  expect(oneLine("  a\n\tb  ", 3)).toBe("a b");
  expect(oneLine("one two three", 8)).toBe("one two…");
});

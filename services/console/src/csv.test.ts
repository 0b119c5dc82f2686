import { expect, test } from "vitest";
import { toCsv } from "./csv.ts";

test.each(["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t1", "＝1"])("%j stays text", (text) => {
  expect(toCsv([[text]])).toBe(`"'${text}"\r\n`);
});

test("quotes and commas stay in their cell, and an unknown amount is empty", () => {
  expect(toCsv([['a",=1', 0, null, 0.25]])).toBe('"a"",=1",0,,0.25\r\n');
});

import { expect, test } from "vitest";
import { Pace } from "./pace.ts";

/** The times of writes that follow one another after `gapMs` and any rest. */
function writeTimes(pace: Pace, from: number, count: number, gapMs: number, records = 1): number[] {
  const times = [from];
  for (let now = from; times.length < count; times.push(now)) now += gapMs + pace.restAfter(records, now);
  return times;
}
const lastGapOf = (times: number[]): number => (times.at(-1) ?? 0) - (times.at(-2) ?? 0);

test("a partition that stays busy is written five times a second, and at once again after a lull", () => {
  const pace = new Pace();
  const times = writeTimes(pace, 0, 300, 25);
  expect(times[100]).toBe(100 * 25);
  expect(lastGapOf(times)).toBeCloseTo(200);
  expect(writeTimes(pace, 100_000, 101, 25).at(-1)).toBe(100_000 + 100 * 25);
});

test("neither a backlog nor a quiet partition rests", () => {
  expect(lastGapOf(writeTimes(new Pace(), 0, 300, 25, 500))).toBe(25);
  expect(lastGapOf(writeTimes(new Pace(), 0, 300, 250))).toBe(250);
});

import { expect, test } from "vitest";
import { LagClock } from "./lag.ts";

test("lag is the time since the oldest unread record was first seen", () => {
  const clock = new LagClock();
  expect(clock.look([10, 5], [10, 5], 0)).toEqual({ records: 0, seconds: 0 });
  expect(clock.look([20, 5], [10, 5], 60_000)).toEqual({ records: 10, seconds: 0 });
  expect(clock.look([30, 6], [15, 5], 65_000)).toEqual({ records: 16, seconds: 5 });
  expect(clock.look([30, 6], [20, 5], 67_000)).toEqual({ records: 11, seconds: 2 });
  expect(clock.look([30, 6], [30, 6], 99_000)).toEqual({ records: 0, seconds: 0 });
});

test("a reader that is always a little behind does not seem to fall further back", () => {
  const clock = new LagClock();
  const lags = Array.from({ length: 50 }, (_, n) => clock.look([n * 100 + 3], [n * 100], n * 1000).seconds);
  expect(Math.max(...lags)).toBe(0);
});

test("a long outage keeps its beginning", () => {
  const clock = new LagClock();
  for (let n = 0; n < 2000; n++) clock.look([n + 1], [], n * 1000);
  expect(clock.look([2000], [], 2_000_000).seconds).toBe(2000);
});

import { expect, test } from "vitest";
import { scoreOf } from "./score.ts";

test("a failed review agrees with nothing, and a turn not reached is left out", () => {
  const found = scoreOf([
    { wanted: true, decision: "spoke", count: 3 },
    { wanted: true, decision: "silent", count: 2 },
    { wanted: false, decision: "spoke", count: 1 },
    { wanted: false, decision: "silent", count: 10 },
    { wanted: false, decision: "failed", count: 4 },
    { wanted: true, decision: "pending", count: 7 },
  ]);
  expect(found).toEqual({
    ...{ turns: 20, wanted: 5, failed: 4, pending: 7 },
    scored: { spoke: 4, precision: 0.75, recall: 0.6, f1: 2 / 3, agreement: 0.65 },
    alwaysSpeak: { spoke: 20, precision: 0.25, recall: 1, f1: 0.4, agreement: 0.25 },
    neverSpeak: { spoke: 0, precision: null, recall: 0, f1: 0, agreement: 0.75 },
  });
});

import { expect, test } from "vitest";
import { memorySettings } from "../settings.ts";
import { Budget, NOTHING } from "./budget.ts";

const settings = memorySettings.parse({ dailyUsd: 100, teamDailyUsd: ["big=50", "*=10"] });
const runOf = (team: string | null) => ({
  run: { id: "r", task: "", policy: null, labels: {}, team },
  spent: NOTHING,
});
const dollars = (usd: number) => ({ tokens: 1, usd });

function budgetAfter(spent: Record<string, number>) {
  return new Budget(settings, {
    now: () => 0,
    env: {},
    spentToday: (team) => dollars(spent[team ?? "fleet"] ?? 0),
  });
}

test("a team is held to its own budget, or else to that for each team, and a run without one to the fleet's", () => {
  const budget = budgetAfter({ fleet: 40, big: 20, small: 20 });
  expect(budget.refusal(runOf("small"), dollars(1))).toEqual({
    reason: "the team's daily budget of $10 is spent (--team-daily-usd)",
    reasonCode: "daily-usd",
  });
  for (const team of ["big", "other", null]) expect(budget.refusal(runOf(team), dollars(1))).toBeNull();
  expect(budgetAfter({ fleet: 100 }).refusal(runOf("big"), dollars(1))?.reason).toContain("(--daily-usd)");
});

test("reviews in flight, and calls of unknown cost, count against their own team alone", () => {
  const budget = budgetAfter({});
  const release = budget.hold(runOf("a"), dollars(10));
  expect(budget.crowding(runOf("a"), dollars(1))?.reason).toContain("in flight");
  expect(budget.crowding(runOf("b"), dollars(1))).toBeNull();
  release();
  expect(budget.crowding(runOf("a"), dollars(1))).toBeNull();
  budget.charge(runOf("a"), dollars(10));
  expect([budget.refusal(runOf("a"), dollars(1)) !== null, budget.refusal(runOf("b"), dollars(1))]).toEqual([
    true,
    null,
  ]);
});

test.each(["payments", "payments=", "payments=-1", "two words=5"])(
  "refuses %j as a team's budget",
  (text) => {
    expect(memorySettings.safeParse({ teamDailyUsd: [text] }).success).toBe(false);
  },
);

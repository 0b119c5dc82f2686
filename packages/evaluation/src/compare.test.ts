import { expect, test } from "vitest";
import scipy from "../reference/scipy.json" with { type: "json" };
import { evaluate } from "./compare.ts";

const UNKNOWN = {
  domain: null,
  steps: 1,
  reminders: null,
  seconds: null,
  heldSeconds: null,
  agentUsd: null,
  memoryUsd: null,
};
const trial = (value, taskKey, reward, more = {}) => ({
  ...UNKNOWN,
  runId: `${value}/${taskKey}`,
  value,
  taskKey,
  reward,
  ...more,
});
const compared = (trials, passAt = 1) => evaluate(trials, "off", passAt).comparisons[0];

function oneTrialEach(wins, losses, pairs) {
  return Array.from({ length: pairs }, (_, task) => [
    trial("on", `t${task}`, Number(task < wins)),
    trial("off", `t${task}`, Number(task >= wins && task < wins + losses)),
  ]).flat();
}

/** `passes` has a digit for each task. */
function repeated(value, passes, trials) {
  return [...passes].flatMap((passed, task) =>
    Array.from({ length: trials }, (_, n) => trial(value, `t${task}`, Number(n < Number(passed)))),
  );
}

test.each(scipy.single)("$wins won and $losses lost of $pairs gives scipy's test and interval", (want) => {
  const found = compared(oneTrialEach(want.wins, want.losses, want.pairs));
  expect(found).toMatchObject({ test: "mcnemar", pairs: want.pairs, wins: want.wins, losses: want.losses });
  expect(found.difference).toBeCloseTo((want.wins - want.losses) / want.pairs, 12);
  expect(found.p / want.p).toBeCloseTo(1, 9);
  expect(found.interval).toEqual(want.interval.map((end) => expect.closeTo(end, 5)));
});

test.each(scipy.repeated)("$trials trials a task give scipy's permutation test and bootstrap", (want) => {
  const found = compared([
    ...repeated("off", want.baseline, want.trials),
    ...repeated("on", want.compared, want.trials),
  ]);
  expect(found.test).toBe("permutation");
  // Four standard errors of 10,000 draws, and one step of the lattice that the means lie on.
  expect(Math.abs(found.p - want.p)).toBeLessThan(want.exact ? 1e-12 : 4 * Math.sqrt(want.p / 10_000) + 2e-4);
  const step = 1 / (want.trials * want.baseline.length) + 1e-9;
  for (const end of [0, 1]) expect(Math.abs(found.interval[end] - want.interval[end])).toBeLessThan(step);
});

test("many trials of three tasks are still three tasks", () => {
  const found = compared([...repeated("off", "000", 9), ...repeated("on", "999", 9)]);
  expect(found).toMatchObject({ pairs: 3, difference: 1, p: 0.25, interval: null, conclusion: "too-few" });
});

test.each([
  [5, 0, 5, "too-few"],
  [12, 5, 60, "too-few"],
  [0, 0, 10, "too-few"],
  [6, 0, 6, "better"],
  [2, 15, 278, "worse"],
  [10, 9, 400, "no-difference"],
])("%i won and %i lost of %i is %s", (wins, losses, pairs, conclusion) => {
  expect(compared(oneTrialEach(wins, losses, pairs)).conclusion).toBe(conclusion);
});

test("the macro average weighs domains alike, and the other weighs tasks alike", () => {
  const found = compared([
    ...["a", "b", "c"].flatMap((task) => [trial("off", task, 0, { domain: "retail" }), trial("on", task, 0)]),
    ...[
      trial("off", "d", 0),
      ...[1, 1, 1, 1].map((reward) => trial("on", "d", reward, { domain: "airline" })),
    ],
  ]);
  expect(found).toMatchObject({
    difference: 0.25,
    macroDifference: 0.5,
    compared: { runs: 7, passAt1: 0.25, macro: 0.5 },
  });
  expect(found.domains).toEqual([
    { domain: "airline", pairs: 1, baseline: 0, compared: 1, difference: 1 },
    { domain: "retail", pairs: 3, baseline: 0, compared: 0, difference: 0 },
  ]);
});

test("runs without a pair, a reward or a task key are named and count for nothing", () => {
  const odd = [trial("on", "x", 1), trial("off", "x", null), trial("off", "y", 1), trial("on", null, 1)];
  const { comparisons, leftOut } = evaluate([...oneTrialEach(0, 0, 1), ...odd], "off", 1);
  expect(comparisons[0]).toMatchObject({ pairs: 1, baseline: { passAt1: 0 }, compared: { passAt1: 0 } });
  expect(comparisons[0].unpaired.map(({ runId }) => runId)).toEqual(["on/x", "off/y"]);
  expect(leftOut.map(({ runId, reason }) => `${runId}: ${reason}`)).toEqual([
    "off/x: no reward",
    "on/null: no task key",
  ]);
  expect(compared(odd)).toMatchObject({ pairs: 0, difference: null, p: null, conclusion: "too-few" });
});

test("failed runs count toward the cost of a solved task, and one unknown cost makes it unknown", () => {
  const cost = { agentUsd: 1, memoryUsd: 0.5 };
  const found = compared([
    trial("on", "a", 1, cost),
    trial("on", "b", 0, cost),
    trial("off", "a", 1, cost),
    trial("off", "b", 1),
  ]);
  expect([found.compared.usdPerSolved, found.baseline.usdPerSolved]).toEqual([3, null]);
});

test("a partial reward passes only under a lower bar", () => {
  const trials = [trial("off", "a", 0), trial("on", "a", 0.5)];
  expect([compared(trials).difference, compared(trials, 0.5).difference]).toEqual([0, 1]);
});

test("the order of the runs changes nothing", () => {
  const { baseline, compared: passes, trials } = scipy.repeated[2];
  const all = [...repeated("off", baseline, trials), ...repeated("on", passes, trials)];
  expect(compared(all.toReversed())).toEqual(compared(all));
});

test("checks are summed over the paired runs", () => {
  const counts = { checks: 3, objections: 2, changedCalls: 1, checkSeconds: 0.5 };
  const trials = ["a", "b", "alone"].map((task) => trial("on", task, 1, counts));
  const { baseline, compared: side } = compared([...trials, trial("off", "a", 0), trial("off", "b", 0)]);
  expect(side).toMatchObject({ checks: 6, objections: 4, changedCalls: 2, checkSeconds: 1 });
  expect(baseline.checks).toBe(0);
});

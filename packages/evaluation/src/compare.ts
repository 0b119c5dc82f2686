import { type CheckCounts, totalChecks } from "./checks.ts";
import type { Exclusion } from "./exposure.ts";
import { grouped } from "./groups.ts";
import { bootstrap, type Interval, mcnemar, mean, meanOfKnown, signFlip, sum, tango } from "./statistics.ts";

/** One attempt at a task: a run, with the costs and steps of its sub-agents. Null is unknown. */
export interface Trial extends Partial<CheckCounts> {
  runId: string;
  /** Of the label that is compared. */
  value: string;
  taskKey: string | null;
  domain: string | null;
  reward: number | null;
  steps: number;
  /** Those that reached the agent. */
  reminders: number | null;
  seconds: number | null;
  /** How long the gateway held its calls. */
  heldSeconds: number | null;
  agentUsd: number | null;
  memoryUsd: number | null;
  /** Why it does not count, where arms are compared and its agent did not receive its own. */
  exclusion?: Exclusion | null;
}

/** One value's runs on the paired tasks. Every task weighs the same, however many trials it has. Checks are totals. */
export interface Side extends CheckCounts {
  runs: number;
  passAt1: number | null;
  /** The mean of the domains' pass@1. */
  macro: number | null;
  /** Reminders delivered for each step. */
  interventionRate: number | null;
  seconds: number | null;
  heldSeconds: number | null;
  memoryUsd: number | null;
  usdPerSolved: number | null;
}

export interface Comparison {
  value: string;
  /** Tasks that have a reward on both sides. */
  pairs: number;
  wins: number;
  losses: number;
  difference: number | null;
  macroDifference: number | null;
  interval: Interval | null;
  p: number | null;
  test: "mcnemar" | "permutation" | null;
  conclusion: "better" | "worse" | "no-difference" | "too-few";
  addedSeconds: number | null;
  baseline: Side;
  compared: Side;
  domains: { domain: string | null; pairs: number; baseline: number; compared: number; difference: number }[];
  unpaired: Pick<Trial, "runId" | "value" | "taskKey">[];
}

export type LeftOutReason = "no reward" | "no task key" | Exclusion;

export interface Evaluation {
  comparisons: Comparison[];
  /** Runs that no comparison can use. */
  leftOut: { runId: string; value: string; reason: LeftOutReason }[];
}

type Pair = Record<"baseline" | "compared", Trial[]>;
type PassRate = (trials: Trial[]) => number;

const LEVEL = 0.05;
/** A test that finds nothing means little with fewer tasks than this, or a wider interval. */
const ENOUGH_PAIRS = 30;
const NARROW = 0.2;

const minus = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? null : a - b;
const over = (a: number | null, b: number | null): number | null => (a === null || !b ? null : a / b);

function sideOf(tasks: Trial[][], domainRates: number[], passRate: PassRate): Side {
  const average = (of: (trial: Trial) => number | null): number | null =>
    meanOfKnown(tasks.map((trials) => meanOfKnown(trials.map(of))));
  const passAt1 = meanOfKnown(tasks.map(passRate));
  const usd = average(({ agentUsd: agent, memoryUsd: memory }) =>
    agent === null || memory === null ? null : agent + memory,
  );
  const steps = average((trial) => trial.steps);
  return {
    runs: sum(tasks.map((trials) => trials.length)),
    passAt1,
    macro: meanOfKnown(domainRates),
    interventionRate: over(
      average((trial) => trial.reminders),
      steps,
    ),
    seconds: average((trial) => trial.seconds),
    heldSeconds: average((trial) => trial.heldSeconds),
    memoryUsd: average((trial) => trial.memoryUsd),
    usdPerSolved: over(usd, passAt1),
    ...totalChecks(tasks.flat()),
  };
}

function domainsOf(pairs: Pair[], passRate: PassRate): Comparison["domains"] {
  const domainOf = ({ baseline, compared }: Pair): string | null =>
    [...baseline, ...compared].find(({ domain }) => domain !== null)?.domain ?? null;
  return [...grouped(pairs, domainOf)].map(([domain, within]) => {
    const baseline = mean(within.map((pair) => passRate(pair.baseline)));
    const compared = mean(within.map((pair) => passRate(pair.compared)));
    return { domain, pairs: within.length, baseline, compared, difference: compared - baseline };
  });
}

type Inference = Pick<
  Comparison,
  "wins" | "losses" | "difference" | "interval" | "p" | "test" | "conclusion"
>;

function infer(pairs: Pair[], passRate: PassRate): Inference {
  const differences = pairs.map((pair) => passRate(pair.compared) - passRate(pair.baseline));
  const wins = differences.filter((difference) => difference > 0).length;
  const losses = differences.filter((difference) => difference < 0).length;
  if (pairs.length === 0) {
    return { wins, losses, difference: null, interval: null, p: null, test: null, conclusion: "too-few" };
  }
  const difference = mean(differences);
  const single = pairs.every(({ baseline, compared }) => baseline.length === 1 && compared.length === 1);
  const interval = single ? tango(wins, losses, pairs.length) : bootstrap(differences);
  const p = single ? mcnemar(wins, losses) : signFlip(differences);
  const enough = pairs.length >= ENOUGH_PAIRS && (interval === null || interval[1] - interval[0] <= NARROW);
  const direction = difference > 0 ? "better" : "worse";
  const conclusion = p < LEVEL ? direction : enough ? "no-difference" : "too-few";
  return { wins, losses, difference, interval, p, test: single ? "mcnemar" : "permutation", conclusion };
}

function compare(value: string, trials: Trial[], passRate: PassRate): Comparison {
  const tasks = [...grouped(trials, ({ taskKey }) => taskKey).values()].map((all) => ({
    baseline: all.filter((trial) => trial.value !== value),
    compared: all.filter((trial) => trial.value === value),
  }));
  const isPaired = (task: Pair): boolean => task.baseline.length > 0 && task.compared.length > 0;
  const pairs = tasks.filter(isPaired);
  const domains = domainsOf(pairs, passRate);
  const side = (name: keyof Pair): Side =>
    sideOf(
      pairs.map((pair) => pair[name]),
      domains.map((domain) => domain[name]),
      passRate,
    );
  const [baseline, compared] = [side("baseline"), side("compared")];
  const alone = tasks.flatMap((task) => (isPaired(task) ? [] : [...task.baseline, ...task.compared]));
  return {
    value,
    pairs: pairs.length,
    ...infer(pairs, passRate),
    macroDifference: minus(compared.macro, baseline.macro),
    addedSeconds: minus(compared.seconds, baseline.seconds),
    baseline,
    compared,
    domains,
    unpaired: alone.map(({ runId, value, taskKey }) => ({ runId, value, taskKey })),
  };
}

function whyLeftOut({ reward, taskKey, exclusion }: Trial): LeftOutReason | null {
  if (reward === null) return "no reward";
  return exclusion ?? (taskKey === null ? "no task key" : null);
}

/** Compares every other value with the baseline, task by task. A run passes with a reward of at least `passAt`. */
export function evaluate(trials: Trial[], baseline: string, passAt: number): Evaluation {
  const passRate: PassRate = (some) => mean(some.map(({ reward }) => Number((reward as number) >= passAt)));
  const isUsable = (trial: Trial): boolean => whyLeftOut(trial) === null;
  const byValue = grouped(trials, ({ value }) => value);
  const usable = (value: string): Trial[] => byValue.get(value)?.filter(isUsable) ?? [];
  const others = [...byValue.keys()].filter((value) => value !== baseline);
  return {
    comparisons: others.map((value) => compare(value, [...usable(baseline), ...usable(value)], passRate)),
    leftOut: trials.flatMap((trial) => {
      const reason = whyLeftOut(trial);
      return reason === null ? [] : [{ runId: trial.runId, value: trial.value, reason }];
    }),
  };
}

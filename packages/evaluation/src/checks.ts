import { sum } from "./statistics.ts";

export interface CheckCounts {
  checks: number;
  objections: number;
  /** Objections after which the agent gave up or altered its call. */
  changedCalls: number;
  /** How long replies were held for their checks. */
  checkSeconds: number;
}

/** The sums over some runs. */
export function totalChecks(runs: Partial<CheckCounts>[]): CheckCounts {
  const total = (key: keyof CheckCounts): number => sum(runs.map((run) => run[key] ?? 0));
  return {
    checks: total("checks"),
    objections: total("objections"),
    changedCalls: total("changedCalls"),
    checkSeconds: total("checkSeconds"),
  };
}

import type { Outcome } from "./outcome.ts";

/** A call that has given the same outcome each time since `firstStep`. */
export interface Streak {
  callHash: string;
  outcomeHash: string;
  failed: boolean;
  repeats: number;
  firstStep: number;
  lastStep: number;
}

/** A call that is not made again within this many steps is over. */
const LONGEST_GAP = 10;
const FAILURES_IN_A_LOOP = 3;
const SUCCESSES_IN_A_LOOP = 4;

export function isLoop({ failed, repeats }: Streak): boolean {
  return repeats >= (failed ? FAILURES_IN_A_LOOP : SUCCESSES_IN_A_LOOP);
}

/** The streaks after a step has observed these results. */
export function extend(streaks: Streak[], step: number, results: Outcome[]): Streak[] {
  // Whatever an agent asks between its waits, it asks to see whether the wait is over.
  if (results.some((result) => result.waiting)) return [];

  const recent = streaks.filter((streak) => Math.abs(step - streak.lastStep) <= LONGEST_GAP);
  const calls = new Map(results.map((result) => [result.callHash, result]));
  const made = [...calls.values()].map(({ callHash, outcomeHash, failure }): Streak => {
    const same = recent.find((streak) => streak.callHash === callHash && streak.outcomeHash === outcomeHash);
    return {
      callHash,
      outcomeHash,
      failed: failure !== null,
      repeats: (same?.repeats ?? 0) + 1,
      firstStep: same?.firstStep ?? step,
      lastStep: Math.max(same?.lastStep ?? step, step),
    };
  });

  // Passing a test after each of several edits is progress. Failing it in the same way after each is not.
  const didSomethingNew = made.some((streak) => streak.repeats === 1);
  const all = [...recent.filter((streak) => !calls.has(streak.callHash)), ...made];
  if (!didSomethingNew) return all;
  return all.flatMap((streak) => {
    if (streak.failed || streak.repeats === 1) return [streak];
    return isLoop(streak) ? [] : [{ ...streak, repeats: 1, firstStep: streak.lastStep }];
  });
}

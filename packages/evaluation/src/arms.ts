import { type Exclusion, type Exposure, exclusionOf } from "./exposure.ts";
import { grouped } from "./groups.ts";
import type { ModeSwitch } from "./modes.ts";
import { mean, meanOfKnown } from "./statistics.ts";

export interface JudgedRun {
  reward: number;
  steps: number;
  reminded: number;
  /** Null if any review's price is unknown. */
  memoryCostUsd: number | null;
}

export interface ArmOutcomes {
  /** Null for runs that have neither that label nor a review. */
  arm: string | null;
  runs: number;
  meanReward: number;
  meanSteps: number;
  meanReminders: number;
  meanMemoryCostUsd: number | null;
}

const MOST_ARMS = 50;

/** Plain means over the runs whose agents received their arm, the largest arm first, and a count of the others. */
export function outcomesByArm(
  runs: (JudgedRun & Exposure)[],
  switches: readonly ModeSwitch[],
): { arms: ArmOutcomes[]; leftOut: { reason: Exclusion; runs: number }[] } {
  const byExclusion = grouped(runs, (run) => exclusionOf(run, switches));
  const arms = [...grouped(byExclusion.get(null) ?? [], (run) => run.arm)].map(([arm, within]) => ({
    arm,
    runs: within.length,
    meanReward: mean(within.map((run) => run.reward)),
    meanSteps: mean(within.map((run) => run.steps)),
    meanReminders: mean(within.map((run) => run.reminded)),
    meanMemoryCostUsd: meanOfKnown(within.map((run) => run.memoryCostUsd)),
  }));
  return {
    arms: arms.sort((a, b) => b.runs - a.runs).slice(0, MOST_ARMS),
    leftOut: [...byExclusion].flatMap(([reason, within]) =>
      reason === null ? [] : [{ reason, runs: within.length }],
    ),
  };
}

import type { Problem, Readings } from "../shapes/index.ts";

const BUDGET_WARNING = 0.8;

/** Memory's daily budgets that are nearly spent. */
export function budgetProblems({ spent, limit, fleetLimit }: Readings["budget"]): Problem[] {
  return (["tokens", "usd"] as const).flatMap((unit) => {
    if (!limit?.[unit] || spent[unit] / limit[unit] < BUDGET_WARNING) return [];
    // A team without a budget of its own, or with a larger one, is held by the fleet's.
    const flag = fleetLimit && limit[unit] < fleetLimit[unit] ? `--team-daily-${unit}` : `--daily-${unit}`;
    return {
      level: "warning",
      code: "budget",
      message: `${Math.floor((spent[unit] / limit[unit]) * 100)}% of today's ${flag} is spent.`,
      fix: `Raise ${flag}, or reviews stop until midnight UTC.`,
    };
  });
}

/** Caps under which agents' calls are being refused. */
export function capProblems({ daily, stoppedRuns, latestRun }: Readings["caps"]): Problem[] {
  const warning = (message: string, fix: string): Problem => ({
    level: "warning",
    code: "cap",
    message,
    fix,
  });
  const problems = daily.map(({ name, usd }) =>
    warning(
      `The agents of ${name} have reached their daily cap of $${usd}, and their calls are refused.`,
      "Raise --agent-daily-usd, or they go on at midnight UTC.",
    ),
  );
  if (stoppedRuns === 0) return problems;
  const message =
    stoppedRuns === 1
      ? `The run ${latestRun} has reached its cap, and is stopped.`
      : `${stoppedRuns.toLocaleString("en-US")} runs have reached their caps in the last day, and are stopped. The latest is ${latestRun}.`;
  const fix = "Undo the stop on the run's page, or raise --agent-run-steps or --agent-run-usd.";
  return [...problems, warning(message, fix)];
}

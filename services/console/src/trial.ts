import { type Trial, totalChecks } from "@onbook/evaluation";
import { dollarsFor, type MemorySettings, priceOf } from "@onbook/memory";
import type { Spend, StoredTrial, UnjudgedRun } from "@onbook/store";

function sumOfKnown(amounts: (number | null)[]): number | null {
  return amounts.reduce((total, amount) => (total === null || amount === null ? null : total + amount), 0);
}

type CostOf = (spend: Spend) => number | null;

/** Prices the tokens of calls that have no recorded cost. A look-up searches the price list, so each is made once. */
export function pricedWith(prices: MemorySettings["prices"]): CostOf {
  const found = new Map<string | null, ReturnType<typeof priceOf>>();
  return ({ model, usd, usage }) => {
    if (usd !== null) return usd;
    if (!found.has(model)) found.set(model, priceOf({ prices }, model ?? ""));
    const price = found.get(model);
    return usage && price ? dollarsFor(usage, price) : null;
  };
}

/**
 * A run with its sub-agents' work added to its own. A recording was reviewed after the fact, so those reviews
 * neither cost it anything nor reached it.
 */
export function trialOf(
  run: StoredTrial,
  domainLabel: string,
  costOf: CostOf,
  exclusion: Trial["exclusion"],
): Trial {
  const { runId, value, taskKey, reward, seconds, imported } = run;
  const family = [run, ...run.subAgents];
  const spends = family.flatMap((member) => member.spends);
  return {
    runId,
    value,
    taskKey,
    reward,
    seconds,
    exclusion,
    domain: Object.hasOwn(run.ownLabels, domainLabel) ? (run.ownLabels[domainLabel] as string) : null,
    steps: family.reduce((total, member) => total + member.steps, 0),
    reminders: imported ? null : family.reduce((total, member) => total + member.delivered, 0),
    heldSeconds: imported ? null : run.heldSeconds,
    memoryUsd: imported ? 0 : sumOfKnown(family.map((member) => member.memoryUsd)),
    agentUsd: spends.length === 0 ? null : sumOfKnown(spends.map(costOf)),
    ...totalChecks(imported ? [] : family),
  };
}

export function unjudgedTrialOf({ runId, value }: UnjudgedRun): Trial {
  return {
    runId,
    value,
    taskKey: null,
    reward: null,
    seconds: null,
    domain: null,
    steps: 0,
    reminders: null,
    heldSeconds: null,
    memoryUsd: null,
    agentUsd: null,
  };
}

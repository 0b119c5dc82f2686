import { type Trial, totalChecks } from "@onbook/evaluation";
import { dollarsFor, type MemorySettings, priceOf } from "@onbook/memory";
import type { Spend, StoredTrial } from "@onbook/store";

type Prices = MemorySettings["prices"];

function sumOfKnown(amounts: (number | null)[]): number | null {
  return amounts.reduce((total, amount) => (total === null || amount === null ? null : total + amount), 0);
}

/** The gateway records tokens and no price, so those are priced here. */
function costOf({ model, usd, usage }: Spend, prices: Prices): number | null {
  if (usd !== null) return usd;
  const price = priceOf({ prices }, model ?? "");
  return usage && price ? dollarsFor(usage, price) : null;
}

/**
 * A run with its sub-agents' work added to its own. A recording was reviewed after the fact, so those reviews
 * neither cost it anything nor reached it.
 */
export function trialOf(run: StoredTrial, domainLabel: string, prices: Prices): Trial {
  const { runId, value, taskKey, reward, seconds, imported } = run;
  const family = [run, ...run.subAgents];
  const spends = family.flatMap((member) => member.spends);
  return {
    ...{ runId, value, taskKey, reward, seconds },
    ...totalChecks(imported ? [] : family),
    domain: Object.hasOwn(run.ownLabels, domainLabel) ? (run.ownLabels[domainLabel] as string) : null,
    steps: family.reduce((total, member) => total + member.steps, 0),
    reminders: imported ? null : family.reduce((total, member) => total + member.delivered, 0),
    heldSeconds: imported ? null : run.heldSeconds,
    memoryUsd: imported ? 0 : sumOfKnown(family.map((member) => member.memoryUsd)),
    agentUsd: spends.length === 0 ? null : sumOfKnown(spends.map((spend) => costOf(spend, prices))),
  };
}

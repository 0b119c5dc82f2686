import { type FamilyUsage, readFamilyUsage } from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";

export const MAX_REMEMBERED_RUNS = 100_000;

/** The greater of the tables' figures, and the last of those plus this gateway's calls since. */
export interface Family extends FamilyUsage {
  /** Whether this gateway has published a stop since the caps last began to count. */
  isReported: boolean;
}

/** What each run has used together with its sub-agents, against `--agent-run-steps` and `--agent-run-usd`. */
export class RunCaps {
  readonly isOn: boolean;
  readonly #core: Core;
  /** By the id of any member. */
  readonly #families = new LRUCache<string, Family>({ max: MAX_REMEMBERED_RUNS });

  constructor(core: Core) {
    this.#core = core;
    this.isOn = core.settings.agentRunSteps !== undefined || core.settings.agentRunUsd !== undefined;
  }

  /** The family of a run, as far as this gateway has counted. `lineage` is the run and those known to be above it. */
  familyOf(lineage: readonly string[], owner: string | null): Family {
    const found = lineage.flatMap((id) => this.#families.get(id) ?? []);
    const fresh = {
      rootId: lineage[0] ?? "",
      owner,
      steps: 0,
      usd: 0,
      usedSteps: 0,
      usedUsd: 0,
      isReported: false,
    };
    const family = found.findLast((known) => this.#core.teams.areOne(known.owner, owner)) ?? fresh;
    this.#families.set(lineage[0] ?? "", family);
    return family;
  }

  /** Likewise, with what the tables know of other gateways' calls. */
  async refreshed(lineage: readonly string[], owner: string | null): Promise<Family> {
    const { tables, teams } = this.#core;
    const answer = await tables.ask(async (sql) => {
      // A new sub-agent is not in the tables yet, but its parent is.
      for (const id of lineage.slice(0, 2)) {
        const usage = await readFamilyUsage(sql, id);
        if (usage && teams.areOne(usage.owner, owner)) return usage;
      }
      return null;
    });
    const stored = answer?.value;
    if (!stored) return this.familyOf(lineage, owner);
    this.familyOf([stored.rootId], owner);
    const family = this.familyOf([...lineage, stored.rootId], owner);
    if (family.rootId !== stored.rootId) return family;
    if (stored.usedSteps !== family.usedSteps || stored.usedUsd !== family.usedUsd) family.isReported = false;
    const greater = { steps: Math.max(family.steps, stored.steps), usd: Math.max(family.usd, stored.usd) };
    return Object.assign(family, stored, greater);
  }

  /** Says which cap the family has reached, if any. */
  reachedBy({ steps, usd, usedSteps, usedUsd }: Family): string | null {
    const { agentRunSteps = Number.POSITIVE_INFINITY, agentRunUsd = Number.POSITIVE_INFINITY } =
      this.#core.settings;
    if (steps - usedSteps >= agentRunSteps)
      return `It has reached its cap of ${agentRunSteps} steps (--agent-run-steps).`;
    return usd - usedUsd >= agentRunUsd
      ? `It has reached its cap of $${agentRunUsd} (--agent-run-usd).`
      : null;
  }
}

import { splitLabel } from "@onbook/service";
import { readDailySpending, reportReachedCaps } from "@onbook/store";
import type { Core } from "../core/core.ts";
import { type DailyCap, dailyCapOf } from "./settings.ts";

const POLL_MS = 1000;

/** Today's spending under each daily cap: the greater of the tables' sum, and the last sum plus this gateway's calls. */
export class DailyCaps {
  readonly firstLook: Promise<void>;
  readonly #core: Core;
  readonly #caps: DailyCap[];
  #today = { day: "", spent: new Map<DailyCap, number>() };

  constructor(core: Core) {
    this.#core = core;
    this.#caps = core.settings.agentDailyUsd.flatMap((text) => dailyCapOf(text) ?? []);
    const teams = core.settings.team.map((pair) => splitLabel(pair)[0]);
    for (const { name, spenders } of this.#caps) {
      if (!("team" in spenders) || teams.includes(name)) continue;
      core.context.logger.warn(
        `The daily cap of "${name}" cannot bind until a --team has that name. For a label, write KEY=VALUE=USD.`,
      );
    }
    this.firstLook = this.#poll();
    if (this.#caps.length > 0) core.every(POLL_MS, () => this.#poll());
  }

  covering(owner: string | null, labels: Record<string, string>): DailyCap[] {
    const team = this.#core.teams.teamOf(owner);
    return this.#caps.filter(({ spenders: who }) =>
      "team" in who ? who.team === team : labels[who.key] === who.value,
    );
  }

  isReached(cap: DailyCap): boolean {
    return (this.#current().spent.get(cap) ?? 0) >= cap.usd;
  }

  add(cap: DailyCap, usd: number): void {
    const { spent } = this.#current();
    spent.set(cap, (spent.get(cap) ?? 0) + usd);
  }

  #current(): { day: string; spent: Map<DailyCap, number> } {
    const day = new Date(this.#core.context.now()).toISOString().slice(0, "YYYY-MM-DD".length);
    if (day !== this.#today.day) this.#today = { day, spent: new Map() };
    return this.#today;
  }

  async #poll(): Promise<void> {
    if (this.#caps.length === 0) return;
    const { day, spent } = this.#current();
    const spenders = this.#caps.map((cap) => cap.spenders);
    const answer = await this.#core.tables.probe((sql) => readDailySpending(sql, day, spenders));
    for (const [index, cap] of this.#caps.entries())
      spent.set(cap, Math.max(spent.get(cap) ?? 0, answer?.value[index] ?? 0));
    const reached = this.#caps.filter((cap) => this.isReached(cap));
    // For the console's Health. The first calls wait for this poll, and need not wait for that.
    if (reached.length > 0) void this.#core.tables.ask((sql) => reportReachedCaps(sql, reached));
  }
}

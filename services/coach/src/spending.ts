import type { Spending } from "@onbook/memory";
import { readSpending, type Sql } from "@onbook/store";
import type { Marks } from "./outbox.ts";

const DAY_MS = 86_400_000;

interface Charge extends Spending {
  partition: number;
  team: string | null;
  /** Where its review ends in `memory.reviews`. Unknown until it is committed, and for good if that fails. */
  offset?: number;
}

/** The spending of the fleet and of each team today: what the tables say, and this coach's own reviews that they do not show yet. */
export class DailySpending {
  #day = 0;
  /** By team. The fleet's is under null. */
  #totals = new Map<string | null, Spending>();
  #charges: Charge[] = [];
  readonly #sql: Sql;
  readonly #now: () => number;

  constructor(sql: Sql, now: () => number) {
    this.#sql = sql;
    this.#now = now;
  }

  today(team: string | null = null): Spending {
    const day = this.#now() - (this.#now() % DAY_MS);
    if (day !== this.#day) {
      this.#day = day;
      this.#totals = new Map();
      this.#charges = [];
    }
    return this.#totals.get(team) ?? { tokens: 0, usd: 0 };
  }

  /** Counts a review at once, and until the tables show what `commit` wrote, or the day ends. */
  charge(partition: number, team: string | null, cost: Spending, commit?: Promise<Marks>): void {
    if (cost.tokens === 0 && cost.usd === 0) return;
    const charge: Charge = { ...cost, partition, team };
    this.#count(charge);
    this.#charges.push(charge);
    commit?.then((marks) => Object.assign(charge, { offset: marks["memory.reviews"] })).catch(() => {});
  }

  async refresh(): Promise<void> {
    this.today();
    const day = this.#day;
    const { offsets, teams, ...projected } = await readSpending(this.#sql, day);
    if (day !== this.#day) return;
    this.#charges = this.#charges.filter(
      ({ partition, offset }) => offset === undefined || offset > (offsets[partition] ?? 0),
    );
    this.#totals = new Map<string | null, Spending>([[null, projected], ...Object.entries(teams)]);
    for (const charge of this.#charges) this.#count(charge);
  }

  #count(charge: Charge): void {
    for (const who of new Set([null, charge.team])) {
      const total = plus(this.today(who), charge);
      this.#totals.set(who, total);
    }
  }
}

function plus(a: Spending, b: Spending): Spending {
  return { tokens: a.tokens + b.tokens, usd: a.usd + b.usd };
}

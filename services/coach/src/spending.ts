import type { Spending } from "@onbook/memory";
import { readSpending, type Sql } from "@onbook/store";
import type { Marks } from "./outbox.ts";

const DAY_MS = 86_400_000;

interface Charge extends Spending {
  partition: number;
  /** Where its review ends in `memory.reviews`. Unknown until it is committed, and for good if that fails. */
  offset?: number;
}

/** The fleet's spending today: what the tables say, and this coach's own reviews that they do not show yet. */
export class DailySpending {
  #day = 0;
  #total: Spending = { tokens: 0, usd: 0 };
  #charges: Charge[] = [];
  readonly #sql: Sql;
  readonly #now: () => number;

  constructor(sql: Sql, now: () => number) {
    this.#sql = sql;
    this.#now = now;
  }

  today(): Spending {
    const day = this.#now() - (this.#now() % DAY_MS);
    if (day !== this.#day) {
      this.#day = day;
      this.#total = { tokens: 0, usd: 0 };
      this.#charges = [];
    }
    return this.#total;
  }

  /** Counts a review at once, and until the tables show what `commit` wrote, or the day ends. */
  charge(partition: number, cost: Spending, commit?: Promise<Marks>): void {
    if (cost.tokens === 0 && cost.usd === 0) return;
    this.#total = plus(this.today(), cost);
    const charge: Charge = { ...cost, partition };
    this.#charges.push(charge);
    commit?.then((marks) => Object.assign(charge, { offset: marks["memory.reviews"] })).catch(() => {});
  }

  async refresh(): Promise<void> {
    this.today();
    const day = this.#day;
    const { offsets, ...projected } = await readSpending(this.#sql, day);
    if (day !== this.#day) return;
    this.#charges = this.#charges.filter(
      ({ partition, offset }) => offset === undefined || offset > (offsets[partition] ?? 0),
    );
    this.#total = this.#charges.reduce<Spending>(plus, projected);
  }
}

function plus(a: Spending, b: Spending): Spending {
  return { tokens: a.tokens + b.tokens, usd: a.usd + b.usd };
}

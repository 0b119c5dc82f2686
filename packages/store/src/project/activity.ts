import type { Verdict } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { insert, instant } from "../values.ts";

/** Verdicts, `calls` (reviews that ran) and their `latencyMs` count the live generation. Spending counts them all. */
export type Measure =
  | Verdict
  | "steps"
  | "agentTokens"
  | "delivered"
  | "expired"
  | "calls"
  | "latencyMs"
  | "memoryTokens"
  | "memoryMicroUsd"
  | "unpriced";

const GRAINS = [60, 3600];

/** Additions to `activity`. They are whole numbers, so that sums do not depend on how events were batched. */
export class Tally {
  readonly #counts = new Map<string, { seconds: number; start: number; measure: Measure; value: number }>();

  add(measure: Measure, at: number, value = 1): void {
    if (Math.round(value) === 0) return;
    for (const seconds of GRAINS) {
      const start = at - (at % (seconds * 1000));
      const key = `${seconds} ${start} ${measure}`;
      const count = this.#counts.get(key) ?? { seconds, start, measure, value: 0 };
      count.value += Math.round(value);
      this.#counts.set(key, count);
    }
  }

  async write(sql: Sql, partition: number): Promise<void> {
    const rows = [...this.#counts.values()].map((count) => ({
      ...count,
      start: instant(count.start),
      partition,
    }));
    await insert(
      sql,
      "activity",
      rows,
      "(seconds, start, measure, partition) do update set value = activity.value + excluded.value",
    );
    if (rows.some((row) => row.value <= 0)) {
      await sql.query("delete from activity where partition = $1 and value = 0", [partition]);
    }
  }
}

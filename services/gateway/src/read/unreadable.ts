import { addUnreadableCalls } from "@onbook/store";
import type { Tables } from "../core/tables.ts";
import type { Metrics } from "../metrics.ts";

const MAX_LABELS = 1000;

/** Counts the calls that were relayed but not understood: in the metrics, and by label for the console's Health. */
export class UnreadableCalls {
  readonly #metrics: Metrics;
  readonly #tables: Tables;
  #counts = new Map<string, number>();

  constructor(metrics: Metrics, tables: Tables) {
    this.#metrics = metrics;
    this.#tables = tables;
  }

  add(side: "request" | "reply", labels: Record<string, string>): void {
    this.#metrics.unparsed.inc({ side });
    const pairs = Object.entries(labels).map((pair) => pair.join("="));
    for (const label of pairs.length > 0 ? pairs : [""]) {
      const count = this.#counts.get(label) ?? 0;
      if (count > 0 || this.#counts.size < MAX_LABELS) this.#counts.set(label, count + 1);
    }
  }

  /** Counts that an outage keeps from the table are dropped: Health shows only the last few minutes. */
  async flush(): Promise<void> {
    const counts = this.#counts;
    if (counts.size === 0) return;
    this.#counts = new Map();
    await this.#tables.ask((sql) => addUnreadableCalls(sql, counts));
  }
}

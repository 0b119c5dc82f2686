import { pruneReplies, type RelayedReply, saveReplies } from "@onbook/store";
import type { Core } from "../core/core.ts";
import { repeat } from "../core/time.ts";

const FLUSH_MS = 100;
const MAX_WAITING = 100_000;
const MAX_BATCH = 2000;
/** As long as OpenAI keeps a response. */
const KEPT_MS = 30 * 24 * 3_600_000;
const PRUNE_MS = 10_000;

/** Writes the `replies` table in batches. Through a long outage only the newest rows wait. */
export class Trail {
  private waiting: RelayedReply[] = [];

  constructor(private readonly core: Core) {
    void repeat(FLUSH_MS, core.draining, () => this.flush());
    void repeat(PRUNE_MS, core.draining, () =>
      core.tables.ask((sql) => pruneReplies(sql, core.context.now() - KEPT_MS)),
    );
  }

  add(replies: RelayedReply[]): void {
    this.waiting.push(...replies);
    if (this.waiting.length > MAX_WAITING) this.waiting = this.waiting.slice(-MAX_WAITING / 2);
  }

  /** Writes the newest rows, and so all that the caller has just added. */
  async flush(): Promise<void> {
    const batch = this.waiting.splice(-MAX_BATCH);
    if (batch.length === 0 || (await this.core.tables.ask((sql) => saveReplies(sql, batch)))) return;
    this.waiting = [...this.waiting, ...batch];
  }
}

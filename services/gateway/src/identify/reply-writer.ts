import { batcher, within } from "@onbook/service";
import { pruneReplies, type RelayedReply, saveReplies } from "@onbook/store";
import type { Core } from "../core/core.ts";

const FLUSH_MS = 100;
const MAX_WAITING = 100_000;
const MAX_BATCH = 2000;
/** As long as OpenAI keeps a response. */
const KEPT_MS = 30 * 24 * 3_600_000;
const PRUNE_MS = 10_000;

/** Writes the `replies` table in batches. Through a long outage only the newest rows wait. */
export class ReplyWriter {
  #waiting: RelayedReply[] = [];
  #isWriting = false;
  readonly #writeSoon = batcher<void, void>(() => this.#write());
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
    core.every(FLUSH_MS, () => this.flush());
    core.every(PRUNE_MS, () => core.tables.ask((sql) => pruneReplies(sql, core.context.now() - KEPT_MS)));
  }

  add(replies: RelayedReply[]): void {
    this.#waiting.push(...replies);
    if (this.#waiting.length > MAX_WAITING) this.#waiting = this.#waiting.slice(-MAX_WAITING / 2);
  }

  /**
   * Writes the newest rows, and so all that the caller has just added, after the write that is under way. A query
   * afterwards sees the rows of both. Callers that come together share one write.
   */
  async flush(): Promise<void> {
    if (this.#waiting.length > 0 || this.#isWriting)
      await within(this.#core.settings.ledgerDeadline, this.#writeSoon(), () => {});
  }

  async #write(): Promise<void> {
    const batch = this.#waiting.splice(-MAX_BATCH);
    if (batch.length === 0) return;
    this.#isWriting = true;
    const written = await this.#core.tables.ask((sql) => saveReplies(sql, batch));
    this.#isWriting = false;
    if (!written) this.#waiting = [...batch, ...this.#waiting];
  }
}

import { forgottenAmong, forgottenHashOf, readForgetNotices } from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { Tables } from "./tables.ts";

const MOST_REMEMBERED = 200_000;
/** A run that comes back after this long is looked up in the tables again. */
const REMEMBERED_MS = 3_600_000;
/** Notices may be committed out of the order of their times. */
const OVERLAP_MS = 10_000;

/** The runs that operators have forgotten, as far as this gateway has heard. Nothing more is recorded of them. */
export class ForgottenRuns {
  readonly #hashes = new LRUCache<string, true>({
    maxSize: MOST_REMEMBERED,
    sizeCalculation: () => 1,
    ttl: REMEMBERED_MS,
    updateAgeOnGet: true,
  });
  #newestAt = OVERLAP_MS;
  readonly #tables: Tables;

  constructor(tables: Tables) {
    this.#tables = tables;
  }

  has(runId: string): boolean {
    return this.#hashes.size > 0 && this.#hashes.get(forgottenHashOf(runId)) === true;
  }

  /** Like `has`, but also asks the tables. */
  async check(runId: string): Promise<boolean> {
    if (this.has(runId)) return true;
    const found = await this.#tables.ask((sql) => forgottenAmong(sql, [runId]));
    if (found?.value.size) this.#hashes.set(forgottenHashOf(runId), true);
    return this.has(runId);
  }

  /** Reads the latest notices. Says whether any was news, or null if the tables did not answer. */
  async poll(): Promise<boolean | null> {
    const since = this.#newestAt - OVERLAP_MS;
    const notices = (await this.#tables.probe((sql) => readForgetNotices(sql, since, MOST_REMEMBERED)))
      ?.value;
    if (!notices) return null;
    const news = notices.filter(({ hash, at }) => at.getTime() > this.#newestAt || !this.#hashes.has(hash));
    for (const { hash } of news) this.#hashes.set(hash, true);
    this.#newestAt = Math.max(this.#newestAt, notices[0]?.at.getTime() ?? 0);
    return news.length > 0;
  }
}

import { forgottenAmong, forgottenHashOf, readForgetNotices, type Sql } from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { Core } from "./core.ts";
import { Replica } from "./replica.ts";
import type { Tables } from "./tables.ts";

const POLL_MS = 1000;
const MOST_REMEMBERED = 200_000;
/** A run that comes back after this long is looked up in the tables again. */
const REMEMBERED_MS = 3_600_000;
/** Notices may be committed out of the order of their times. */
const OVERLAP_MS = 10_000;

interface Notices {
  newestAt: number;
  /** The hashes of the runs that the last read told of for the first time. */
  news: string[];
}

/** The runs that operators have forgotten, as far as this gateway has heard. Nothing more is recorded of them. */
export class ForgottenRuns {
  readonly #hashes = new LRUCache<string, true>({
    maxSize: MOST_REMEMBERED,
    sizeCalculation: () => 1,
    ttl: REMEMBERED_MS,
    updateAgeOnGet: true,
  });
  readonly #tables: Tables;
  readonly #replica: Replica<Notices>;

  constructor(core: Core, onNews: () => void) {
    this.#tables = core.tables;
    this.#replica = new Replica<Notices>(core, {
      name: "forgotten runs",
      pollMs: POLL_MS,
      empty: { newestAt: OVERLAP_MS, news: [] },
      isSaved: false,
      read: (sql, held) => this.#read(sql, held),
      onChange: ({ news }) => {
        for (const hash of news) this.#hashes.set(hash, true);
        if (news.length > 0) onNews();
      },
    });
  }

  has(runId: string): boolean {
    return this.#hashes.size > 0 && this.#hashes.get(forgottenHashOf(runId)) === true;
  }

  /** Like `has`, but also asks the tables. */
  async check(runId: string): Promise<boolean> {
    if (this.has(runId)) return true;
    const found = await this.#tables.askTogether(forgottenAmong, runId);
    if (found?.value.has(runId)) this.#hashes.set(forgottenHashOf(runId), true);
    return this.has(runId);
  }

  /** Reads the latest notices now, and says whether the tables answered. */
  poll(): Promise<boolean> {
    return this.#replica.poll();
  }

  async #read(sql: Sql, held: Notices): Promise<Notices> {
    const notices = await readForgetNotices(sql, held.newestAt - OVERLAP_MS, MOST_REMEMBERED);
    const news = notices.filter(({ hash, at }) => at.getTime() > held.newestAt || !this.#hashes.has(hash));
    const newestAt = Math.max(held.newestAt, notices[0]?.at.getTime() ?? 0);
    return news.length > 0 ? { newestAt, news: news.map(({ hash }) => hash) } : held;
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Lease } from "@onbook/log";
import type { Bank } from "@onbook/memory";
import type { ForkPoint } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import {
  type BankId,
  type News,
  type NewsWanted,
  type Reviewed,
  readForkedBank,
  readNews,
  readReviewed,
} from "@onbook/store";
import type { Desk } from "./desk.ts";
import type { Marks } from "./outbox.ts";
import { covers } from "./projection.ts";

const RETRY_MS = 1000;
const COMPLAIN_EVERY_MS = 10_000;

/**
 * Reads one partition's runs from the tables, never from before a given point in the log. Each read checks that point
 * in its own snapshot, since a crash of Postgres or a rebuild can set the tables back. Outages are waited out.
 */
export class Source {
  /** The end of the output for every run that is not in memory. */
  #floor: Promise<Marks>;
  #complainedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly desk: Desk,
    private readonly lease: Lease,
  ) {
    this.#floor = this.persistently(() =>
      this.#ends(lease.partition, ["memory.mutations", "memory.reviews"]),
    );
    this.#floor.catch(() => {});
  }

  /** A run leaves memory. It may be read again only once `written` is projected. */
  unloaded(written: Promise<Marks>): void {
    this.#floor = Promise.all([this.#floor, written]).then(([floor, marks]) => ({ ...floor, ...marks }));
    this.#floor.catch(() => {});
  }

  async reviewed(id: BankId): Promise<Reviewed> {
    const { partition, signal } = this.lease;
    const floor = await this.#floor;
    for (;;) {
      const { reviewed, offsets } = await this.persistently(() =>
        readReviewed(this.desk.database, partition, id),
      );
      if (covers(offsets, partition, floor)) return reviewed;
      await this.desk.projection.reached(partition, floor, signal);
    }
  }

  /** Null if the run is forgotten. `seen` says that the tables were already found to have reached `mark`. */
  async news(id: BankId, wanted: NewsWanted, mark: number, seen: boolean): Promise<News | null> {
    const { partition, signal } = this.lease;
    for (let wait = !seen; ; wait = true) {
      if (wait) await this.desk.projection.reached(partition, { "agent.steps": mark }, signal);
      const news = await this.persistently(() => readNews(this.desk.database, partition, id, wanted));
      if (news.projected >= mark) return news.observed === null ? null : news;
    }
  }

  forkedBank(from: ForkPoint, generation: string, owner: string | null): Promise<Bank | null> {
    const { log, database, projection } = this.desk;
    const partition = log.partitionOf(from.runId);
    return this.persistently(async () => {
      const ends = await this.#ends(partition, ["agent.steps", "memory.mutations"]);
      await projection.reached(partition, ends, this.lease.signal);
      return readForkedBank(database, from, generation, owner);
    });
  }

  async persistently<T>(read: () => Promise<T>): Promise<T> {
    const { signal, partition } = this.lease;
    for (;;) {
      try {
        return await read();
      } catch (error) {
        signal.throwIfAborted();
        if (performance.now() - this.#complainedAt > COMPLAIN_EVERY_MS) {
          this.#complainedAt = performance.now();
          this.desk.logger.warn({ partition }, `Cannot load runs, and will keep trying: ${messageOf(error)}`);
        }
        await sleep(RETRY_MS * (0.5 + Math.random()));
      }
    }
  }

  async #ends(partition: number, topics: (keyof Marks)[]): Promise<Marks> {
    const ends = topics.map(async (topic) => [topic, (await this.desk.log.ends(topic))[partition] ?? 0]);
    return Object.fromEntries(await Promise.all(ends));
  }
}

import type { Lease } from "@onbook/log";
import type { Bank } from "@onbook/memory";
import type { ForkPoint, Topic } from "@onbook/schemas";
import { batcher, keepTrying, sleep } from "@onbook/service";
import { type BankId, type CoachedRun, readForkedBank, readOffsets } from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { CoachContext } from "./context.ts";
import type { Marks } from "./outbox.ts";
import { RunReader } from "./run-reader.ts";

const MOST_UNLOADED = 5000;
const LONGEST_PAUSE_MS = 250;
const WARN_EVERY_MS = 30_000;

/**
 * Reads one partition's runs from the tables, once those hold all that the coach no longer has in memory. Each read
 * checks that in its own snapshot, since a crash of Postgres or a rebuild can set the tables back. Outages are waited out.
 */
export class Loader {
  readonly #context: CoachContext;
  readonly #lease: Lease;
  readonly #reader: RunReader;
  /** Where the records of each run ended when it left memory. A run that is new waits for none of these. */
  readonly #unloaded: LRUCache<string, Promise<Marks>>;
  /** The same for all other runs: the log's ends when the lease began, or later if `#unloaded` has overflowed. */
  #floor: Promise<Marks>;
  #warnedAt = Number.NEGATIVE_INFINITY;
  /** One query serves all the runs that are waiting. */
  readonly #offsets = batcher(() => this.retrying(() => readOffsets(this.#context.database)));

  constructor(context: CoachContext, lease: Lease) {
    this.#context = context;
    this.#lease = lease;
    this.#reader = new RunReader(context.database, lease.partition);
    this.#floor = latest(this.#ends(lease.partition, ["agent.steps", "memory.mutations", "memory.reviews"]));
    this.#unloaded = new LRUCache({
      max: MOST_UNLOADED,
      dispose: (marks, _runId, reason) => {
        if (reason === "evict") this.#floor = latest(this.#floor, marks);
      },
    });
  }

  /** A run leaves memory, with its records up to the offset `received`. */
  unload(runId: string, received: number, written: Promise<Marks>): void {
    this.#unloaded.set(runId, latest(this.#unloaded.get(runId), written, { "agent.steps": received }));
  }

  async readRun(id: BankId, covered: number | null, own: Marks): Promise<CoachedRun> {
    const { partition } = this.#lease;
    const marks = await latest(own, this.#floor, this.#unloaded.get(id.runId));
    const request = { runId: id.runId, generation: id.generation, covered };
    for (;;) {
      let tries = 0;
      const stored = await this.retrying(() => this.#reader.read(request, ++tries > 1));
      if (reaches(marks, (topic) => stored.offsets[topic]?.[partition])) return stored;
      await this.#awaitProjector(partition, marks);
    }
  }

  async readForkedBank(from: ForkPoint, generation: string, owner: string | null): Promise<Bank | null> {
    const { log, database } = this.#context;
    const partition = log.partitionOf(from.runId);
    await this.#awaitProjector(partition, await this.#ends(partition, ["agent.steps", "memory.mutations"]));
    return this.retrying(() => readForkedBank(database, from, generation, owner));
  }

  /** Resolves once the tables hold all that the partition has of `memory.reviews` now. */
  async awaitReviews(): Promise<void> {
    const { partition } = this.#lease;
    await this.#awaitProjector(partition, await this.#ends(partition, ["memory.reviews"]));
  }

  /** Rejects only when the lease has ended. */
  async retrying<T>(read: () => Promise<T>): Promise<T> {
    const { signal } = this.#lease;
    const result = await keepTrying({ warn: (text) => this.#warn(text) }, "Cannot load runs", signal, read);
    signal.throwIfAborted();
    return result as T;
  }

  async #awaitProjector(partition: number, marks: Marks): Promise<void> {
    const began = performance.now();
    for (let pause = 5; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
      const offsets = await this.#offsets(null);
      if (reaches(marks, (topic) => offsets[topic]?.[partition])) return;
      if (performance.now() - began > WARN_EVERY_MS) {
        this.#warn("Runs cannot be loaded until the tables catch up with the log. Is a projector running?");
      }
      await sleep(pause, this.#lease.signal);
    }
  }

  #warn(text: string): void {
    if (performance.now() - this.#warnedAt < WARN_EVERY_MS) return;
    this.#warnedAt = performance.now();
    this.#context.logger.warn({ partition: this.#lease.partition }, text);
  }

  #ends(partition: number, topics: Topic[]): Promise<Marks> {
    const endOf = async (topic: Topic) => [topic, (await this.#context.log.ends(topic))[partition] ?? 0];
    return this.retrying(async () => Object.fromEntries(await Promise.all(topics.map(endOf))));
  }
}

function reaches(marks: Marks, projected: (topic: Topic) => number | undefined): boolean {
  return Object.entries(marks).every(([topic, mark]) => (projected(topic as Topic) ?? 0) >= mark);
}

/** The highest mark in each topic. It rejects only if the lease has ended, and nobody need be waiting for it then. */
function latest(...all: (Marks | Promise<Marks> | undefined)[]): Promise<Marks> {
  const merged = Promise.all(all).then((each) => {
    const ascending = each.flatMap((marks) => Object.entries(marks ?? {})).sort(([, a], [, b]) => a - b);
    return Object.fromEntries(ascending);
  });
  merged.catch(() => {});
  return merged;
}

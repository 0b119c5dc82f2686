import type { Topic } from "@onbook/schemas";
import { type Logger, messageOf } from "@onbook/service";
import { type Offsets, readOffsets, type Sql } from "@onbook/store";
import type { Marks } from "./outbox.ts";

interface Waiter {
  partition: number;
  marks: Marks;
  signal: AbortSignal;
  settle(): void;
}

/** The projector is usually a few milliseconds from the answer, so the first looks are close together. */
const FIRST_PAUSE_MS = 1;
const LONGEST_PAUSE_MS = 200;
const COMPLAIN_AFTER_MS = 30_000;

export function covers(offsets: Offsets, partition: number, marks: Marks): boolean {
  return Object.entries(marks).every(([topic, mark]) => (offsets[topic as Topic]?.[partition] ?? 0) >= mark);
}

/** Waits for the projector, with one poll however many runs are waiting. */
export class Projection {
  readonly #waiters = new Set<Waiter>();
  #pauseMs = FIRST_PAUSE_MS;
  #timer: NodeJS.Timeout | undefined;
  #polling = false;
  #stalledSince = 0;

  constructor(
    private readonly sql: Sql,
    private readonly logger: Logger,
  ) {}

  async reached(partition: number, marks: Marks, signal: AbortSignal): Promise<void> {
    await new Promise<void>((settle) => {
      if (this.#waiters.size === 0) this.#progressed();
      this.#waiters.add({ partition, marks, signal, settle });
      if (!this.#polling) this.#timer ??= setTimeout(() => this.#poll(), this.#pauseMs);
    });
    signal.throwIfAborted();
  }

  #progressed(): void {
    this.#pauseMs = FIRST_PAUSE_MS;
    this.#stalledSince = performance.now();
  }

  async #poll(): Promise<void> {
    this.#timer = undefined;
    this.#polling = true;
    let cause = "Is a projector running?";
    const partitions = new Set([...this.#waiters].map((waiter) => waiter.partition));
    const offsets = await readOffsets(this.sql, [...partitions]).catch((error) => {
      cause = messageOf(error);
      return null;
    });
    this.#polling = false;

    this.#pauseMs = Math.min(this.#pauseMs * 1.15, LONGEST_PAUSE_MS);
    for (const waiter of this.#waiters) {
      if (!waiter.signal.aborted && !(offsets && covers(offsets, waiter.partition, waiter.marks))) continue;
      this.#waiters.delete(waiter);
      this.#progressed();
      waiter.settle();
    }
    if (this.#waiters.size === 0) return;
    if (performance.now() - this.#stalledSince > COMPLAIN_AFTER_MS) {
      this.logger.warn(`Reviews are waiting for the tables to catch up with the log. ${cause}`);
      this.#stalledSince = performance.now();
    }
    this.#timer = setTimeout(() => this.#poll(), this.#pauseMs);
  }
}

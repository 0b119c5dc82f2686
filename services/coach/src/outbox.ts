import { setImmediate as nextTurn } from "node:timers/promises";
import type { Lease } from "@onbook/log";
import type { OnbookEvent, Topic } from "@onbook/schemas";
import { batcher, sleep } from "@onbook/service";

/** For some topics, an offset in one partition. */
export type Marks = Partial<Record<Topic, number>>;

/** A transaction costs more than a review, so in a partition with this many records held, output gathers first. */
const BUSY_HOLDS = 100;
const GATHER_MS = 50;

/** Writes one partition's output, many reviews to a transaction, with the offset of the first record still held. */
export class Outbox {
  /** The offsets of input records that are not dealt with yet, in ascending order. */
  readonly #held = new Set<number>();
  #position: number | undefined;
  #committed: number | undefined;
  #written: Marks = {};
  readonly #commit: (events: OnbookEvent[]) => Promise<Marks>;

  constructor(lease: Lease) {
    const gather = (): Promise<void> =>
      this.holds < BUSY_HOLDS ? nextTurn() : sleep(GATHER_MS, lease.signal);
    this.#commit = batcher(async (writes) => {
      lease.signal.throwIfAborted();
      const events = writes.flat();
      const resumeAt = this.#held.values().next().value ?? this.#position;
      if (events.length === 0 && resumeAt === this.#committed) return this.#written;
      this.#written = { ...this.#written, ...(await lease.commit(events, resumeAt)) };
      this.#committed = resumeAt;
      return this.#written;
    }, gather);
  }

  get holds(): number {
    return this.#held.size;
  }

  /** Takes a batch that ends before `next`, and holds these of its records. */
  advance(next: number, held: number[]): void {
    for (const offset of held) this.#held.add(offset);
    this.#position = next;
  }

  /** Call it after `write` for any output of these records, so that no commit has the offset without the output. */
  release(offsets: number[]): void {
    for (const offset of offsets) this.#held.delete(offset);
  }

  /** Resolves to the end of all output so far, once it is committed. A rejection has ended the lease. */
  write(events: OnbookEvent[]): Promise<Marks> {
    const commit = this.#commit(events);
    commit.catch(() => {});
    return commit;
  }
}

import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { Lease } from "@onbook/log";
import type { OnbookEvent, Topic } from "@onbook/schemas";
import { batcher } from "@onbook/service";

/** For some topics, an offset in one partition. */
export type Marks = Partial<Record<Topic, number>>;

/** An input record that is not dealt with yet. The committed offset does not pass it. */
export interface Hold {
  offset: number;
}

/** A transaction costs more than a review, so in a partition with this many records open, output gathers first. */
const BUSY_HOLDS = 100;
const GATHER_MS = 50;

/** Writes one partition's output, many reviews to a transaction, each with the input offset that it frees. */
export class Outbox {
  /** In order of offset, since they are added as records arrive. */
  readonly #holds = new Set<Hold>();
  #position: number | undefined;
  #committed: number | undefined;
  #written: Marks = {};
  #last: Promise<Marks> = Promise.resolve({});
  readonly #commit: (item: { events: OnbookEvent[]; frees: Hold[] }) => Promise<Marks>;

  constructor(lease: Lease) {
    const gather = (): Promise<void> => (this.holds < BUSY_HOLDS ? nextTurn() : sleep(GATHER_MS));
    this.#commit = batcher(async (items) => {
      lease.signal.throwIfAborted();
      for (const { frees } of items) this.free(frees);
      const events = items.flatMap((item) => item.events);
      const resumeAt = this.#holds.values().next().value?.offset ?? this.#position;
      if (events.length === 0 && resumeAt === this.#committed) return this.#written;
      this.#written = { ...this.#written, ...(await lease.commit(events, resumeAt)) };
      this.#committed = resumeAt;
      return this.#written;
    }, gather);
  }

  get holds(): number {
    return this.#holds.size;
  }

  hold(offset: number): Hold {
    const hold = { offset };
    this.#holds.add(hold);
    return hold;
  }

  /** Every record before `next` is now either held or dealt with. */
  advance(next: number): void {
    this.#position = next;
  }

  /** For records that led to no output, or to output that is already in the outbox. */
  free(holds: Hold[]): void {
    for (const hold of holds) this.#holds.delete(hold);
  }

  /** Resolves to the end of all output so far, once it is committed. A rejection has ended the lease. */
  write(events: OnbookEvent[], frees: Hold[] = []): Promise<Marks> {
    this.#last = this.#commit({ events, frees });
    this.#last.catch(() => {});
    return this.#last;
  }

  /** The same, for what was written before. */
  settled(): Promise<Marks> {
    return this.#last;
  }
}

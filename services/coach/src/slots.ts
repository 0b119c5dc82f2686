import { setImmediate as nextTurn } from "node:timers/promises";
import { within } from "@onbook/service";
import PQueue from "p-queue";

const DEFAULT_LIMIT = 10_000;
/** A live run is in memory whether or not it has a slot. A backlog's is loaded for its slot, so those are fewer. */
const DEFAULT_BACKLOG_SHARE = 250;

/** Bounds the reviews in flight. Live ones go first, and the backlog never holds more than its share. */
export class Slots {
  readonly limit: number;
  readonly backlogShare: number;
  readonly #all: PQueue;
  readonly #backlog: PQueue;
  readonly #checks = new PQueue();
  readonly #spare = new PQueue();

  constructor(maxReviews: number | undefined) {
    this.limit = maxReviews ?? DEFAULT_LIMIT;
    this.backlogShare = maxReviews === undefined ? DEFAULT_BACKLOG_SHARE : Math.ceil(maxReviews / 4);
    this.#all = new PQueue({ concurrency: this.limit });
    this.#backlog = new PQueue({ concurrency: this.backlogShare });
  }

  get inFlight(): number {
    return this.#all.pending;
  }

  get waiting(): number {
    return this.#all.size + this.#backlog.size;
  }

  async whenEmpty(): Promise<void> {
    await this.#all.onIdle();
    await this.#checks.onIdle();
    await this.#spare.onIdle();
  }

  /** An agent is waiting, so a live check has slots of its own and never queues. False if those are all taken. */
  async check(check: () => Promise<void>): Promise<boolean> {
    if (this.#checks.pending >= this.limit) return false;
    await this.#checks.add(check);
    return true;
  }

  /**
   * Work that nobody waits for takes no review's slot, and never queues. False if a review is waiting for a slot, or
   * if as much such work is in flight as the backlog may have.
   */
  async spare(work: () => Promise<void>): Promise<boolean> {
    if (this.#all.size > 0 || this.#spare.pending >= this.backlogShare) return false;
    await this.#spare.add(work);
    return true;
  }

  /** False if no slot came free within `patienceMs`. Otherwise true, as soon as the review has begun. */
  live(patienceMs: number, review: () => Promise<void>): Promise<boolean> {
    if (this.#all.size === 0 && this.#all.pending < this.limit) {
      void this.#all.add(review, { priority: 1 });
      return Promise.resolve(true);
    }
    let gaveUp = false;
    const begun = new Promise<boolean>((resolve) => {
      const inTurn = async (): Promise<void> => {
        resolve(true);
        if (!gaveUp) await review();
      };
      void this.#all.add(inTurn, { priority: 1 });
    });
    return within(patienceMs, begun, () => {
      gaveUp = true;
      return false;
    });
  }

  /** A review by rules never waits for I/O, so each one first gives live records a turn of the event loop. */
  backlog(review: () => Promise<void>): Promise<void> {
    return this.#backlog.add(() => nextTurn().then(() => this.#all.add(review, { priority: 0 })));
  }
}

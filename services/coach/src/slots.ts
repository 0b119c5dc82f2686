import PQueue from "p-queue";

/** Bounds the reviews in flight. Live ones go first, and the backlog never holds more than its share. */
export class Slots {
  readonly backlogShare: number;
  readonly #all: PQueue;
  readonly #backlog: PQueue;

  constructor(readonly limit: number) {
    this.backlogShare = Math.ceil(limit / 4);
    this.#all = new PQueue({ concurrency: limit });
    this.#backlog = new PQueue({ concurrency: this.backlogShare });
  }

  get inFlight(): number {
    return this.#all.pending;
  }

  get waiting(): number {
    return this.#all.size + this.#backlog.size;
  }

  /** Null if no slot came free within `patienceMs`. */
  live<T>(patienceMs: number, review: () => Promise<T>): Promise<T | null> {
    if (this.#all.pending < this.limit) return this.#all.add(review, { priority: 1 });
    return new Promise((resolve, reject) => {
      let gaveUp = false;
      const timer = setTimeout(() => {
        gaveUp = true;
        resolve(null);
      }, patienceMs);
      const inTurn = async (): Promise<void> => {
        clearTimeout(timer);
        if (!gaveUp) await review().then(resolve, reject);
      };
      void this.#all.add(inTurn, { priority: 1 });
    });
  }

  backlog<T>(review: () => Promise<T>): Promise<T> {
    return this.#backlog.add(() => this.#all.add(review, { priority: 0 }));
  }
}

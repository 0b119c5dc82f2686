import { setImmediate as nextRound, setTimeout as sleep } from "node:timers/promises";

/** Time enough for another caller's whole call, which takes several rounds of the event loop. */
export const REST_MS = 10;

/** Spaces out one caller's pieces of work that each hold the thread for long, so that they do not add up to one stall. */
export class Spacing {
  /** For each caller, the end of the rest after its last piece. */
  readonly #rested = new Map<string, Promise<void>>();

  /** Resolves when the caller may begin a piece. The rest starts once the thread is free again. */
  take(caller: string): Promise<void> {
    const turn = this.#rested.get(caller) ?? Promise.resolve();
    const rested = turn.then(async () => {
      await nextRound();
      await sleep(REST_MS);
      if (this.#rested.get(caller) === rested) this.#rested.delete(caller);
    });
    this.#rested.set(caller, rested);
    return turn;
  }
}

import type { Notifier } from "../notifier.ts";
import type { LogFile } from "./file.ts";

/** Gathers the writes of one turn of the event loop into one transaction, so that they share one fsync. */
export class GroupCommitter {
  #open: { writes: (() => unknown)[]; results: Promise<unknown[]> } | null = null;
  readonly #file: LogFile;
  readonly #changed: Notifier;

  constructor(file: LogFile, changed: Notifier) {
    this.#file = file;
    this.#changed = changed;
  }

  /** If one write throws, all that share its transaction fail. */
  async write<R>(work: () => R): Promise<R> {
    this.#open ??= { writes: [], results: this.#commitSoon() };
    const index = this.#open.writes.push(work) - 1;
    return (await this.#open.results)[index] as R;
  }

  async #commitSoon(): Promise<unknown[]> {
    await new Promise(setImmediate);
    const writes = this.#open?.writes ?? [];
    this.#open = null;
    const results = this.#file.transaction(() => writes.map((work) => work()));
    this.#changed.notify();
    return results;
  }
}

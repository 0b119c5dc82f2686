import { messageOf } from "@onbook/service";
import type { Notifier } from "../notifier.ts";
import type { LogFile } from "./file.ts";

const DISK_ERROR = /^SQLITE_(?:FULL|IOERR)/;
/** A small write can succeed on a full disk, so that does not end a fault. Refused ones are tried again sooner than this. */
const FAULT_SHOWN_MS = 3000;

/** Gathers the writes of one turn of the event loop into one transaction, so that they share one fsync. */
export class GroupCommitter {
  #open: { writes: (() => unknown)[]; results: Promise<unknown[]> } | null = null;
  #refusal: { message: string; at: number } | null = null;
  readonly #file: LogFile;
  readonly #changed: Notifier;

  constructor(file: LogFile, changed: Notifier) {
    this.#file = file;
    this.#changed = changed;
  }

  /** Why the disk has just refused a write, if it has. */
  diskFault(): string | null {
    const refusal = this.#refusal;
    return refusal && performance.now() - refusal.at < FAULT_SHOWN_MS ? refusal.message : null;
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
    try {
      const results = this.#file.transaction(() => writes.map((work) => work()));
      this.#changed.notify();
      return results;
    } catch (error) {
      if (DISK_ERROR.test((error as { code?: string }).code ?? ""))
        this.#refusal = { message: messageOf(error), at: performance.now() };
      throw error;
    }
  }
}

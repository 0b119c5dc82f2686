import { MB } from "../settings.ts";
import { type BodyLease, UNCOUNTED_REPLY_BYTES } from "./body-memory.ts";
import { sizeOf } from "./size.ts";

/** One reply's part of its request's lease. Its stages share it, so it is charged the most that any of them has kept. */
export class ReplyLease {
  readonly #lease: BodyLease;
  #covered = UNCOUNTED_REPLY_BYTES;

  constructor(lease: BodyLease) {
    this.#lease = lease;
  }

  get caller(): string {
    return this.#lease.caller;
  }

  /** Says whether there is room for a stage to keep this many bytes in all. */
  covers(bytes: number): boolean {
    if (bytes <= this.#covered) return true;
    if (!this.#lease.take(bytes - this.#covered)) return false;
    this.#covered = bytes;
    return true;
  }
}

/** The size of what has been assembled from a stream's first `streamed` bytes. It is measured once in each MB. */
export function assembledSize(assembled: () => unknown): (streamed: number) => number {
  let [size, measuredAt] = [0, 0];
  return (streamed) => {
    if (streamed - measuredAt >= MB) [size, measuredAt] = [sizeOf(assembled()), streamed];
    return size;
  };
}

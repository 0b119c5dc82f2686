// A transaction costs Postgres several times what one step in it does, so a busy partition is written less often.
import { setTimeout as sleep } from "node:timers/promises";
import { batcher } from "@onbook/service";
import type { RecordRange } from "@onbook/store";

/** A step then shares a transaction with a quick verdict, and does not compete for a CPU while an agent waits for that. */
const LINGER_MS = 25;
const REST_MS = 200;
/** This many writes may come in quick succession before a partition rests. */
const BURST = 100;
/** A write of this many records gains little from more, and may be part of a backlog. */
const FULL_RECORDS = 500;

/** A token bucket of one partition's writes, which gains one every `REST_MS`. */
export class Pace {
  #tokens = BURST;
  #countedAt = Number.NEGATIVE_INFINITY;

  /** How many milliseconds to rest after a write of so many records, which ended at `now`. */
  restAfter(records: number, now: number): number {
    if (records >= FULL_RECORDS) return 0;
    const tokens = Math.min(BURST, this.#tokens + (now - this.#countedAt) / REST_MS) - 1;
    [this.#tokens, this.#countedAt] = [Math.max(tokens, -1), now];
    return Math.max(0, -this.#tokens) * REST_MS;
  }
}

/** Like `batcher`. A write's callers wait through the rest after it, so they come back with all that has arrived. */
export function pacedBatcher(
  write: (ranges: RecordRange[]) => Promise<void>,
): (range: RecordRange) => Promise<void> {
  const pace = new Pace();
  return batcher(
    async (ranges: RecordRange[]) => {
      await write(ranges);
      const records = ranges.reduce((sum, range) => sum + range.records.length, 0);
      const restMs = pace.restAfter(records, performance.now());
      if (restMs > 0) await sleep(restMs);
    },
    () => sleep(LINGER_MS),
  );
}

/** Past this many samples of one partition, every other one is dropped. */
const MOST_SAMPLES = 512;

/**
 * Turns a lag in offsets into seconds. Events carry their own times, which for an import are long past, so the age of
 * a record is instead the time since the log was first seen to hold it. It is a lower bound, by one look at most.
 */
export class LagClock {
  readonly #samples = new Map<number, { end: number; at: number }[]>();

  /** Notes the ends of a topic's partitions, and says how far a reader at `positions` is behind. */
  look(ends: number[], positions: number[], now: number): { records: number; seconds: number } {
    const lag = { records: 0, seconds: 0 };
    for (const [partition, end] of ends.entries()) {
      const position = positions[partition] ?? 0;
      let unread = (this.#samples.get(partition) ?? []).filter((seen) => seen.end > position);
      if (end > (unread.at(-1)?.end ?? position)) unread.push({ end, at: now });
      if (unread.length > MOST_SAMPLES) unread = unread.filter((_, index) => index % 2 === 0);
      this.#samples.set(partition, unread);
      lag.records += Math.max(0, end - position);
      lag.seconds = Math.max(lag.seconds, (now - (unread[0]?.at ?? now)) / 1000);
    }
    return lag;
  }
}

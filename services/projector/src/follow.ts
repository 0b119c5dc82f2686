import type { Batch, Log, Subscription } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { batcher } from "@onbook/service";
import { type Database, type Offsets, project, type RecordRange, readOffsets } from "@onbook/store";
import { pacedBatcher } from "./pace.ts";

export interface FollowOptions {
  /** Members share the partitions. Without one, this follower projects them all, or those in `partitions`. */
  group?: string;
  partitions?: readonly number[];
  /** Whether records wait a little, so that more of them share a transaction. */
  paced?: boolean;
  /** Records from these offsets on are left out. */
  until?: Offsets;
  /** Runs before a batch's offset is stored, so what it does happens at least once. */
  before?(batch: Batch): Promise<void>;
  after?(batch: Batch): void;
}

export interface Follower extends Subscription {
  /** Where it has read to. The tables are at least this far, unless they have lost rows. */
  positions(): Offsets;
}

/** Projects the log into the tables, from the offsets that they hold. */
export async function follow(log: Log, database: Database, options: FollowOptions): Promise<Follower> {
  const positions = Object.fromEntries(
    TOPICS.map((topic) => [topic, new Array<number>(log.partitions).fill(0)]),
  ) as Required<Offsets>;
  // A review's records arrive on three topics at once, and so share a transaction.
  const writers = Array.from({ length: log.partitions }, (_, partition) =>
    (options.paced ? pacedBatcher : batcher)((ranges: RecordRange[]) => project(database, partition, ranges)),
  );
  const stored = batcher(() => readOffsets(database));

  const subscription = await log.consume({
    topics: TOPICS,
    group: options.group,
    partitions: options.partitions,
    async from(topic, partition) {
      const from = (await stored(null))[topic]?.[partition] ?? 0;
      positions[topic][partition] = from;
      return from;
    },
    async onBatch(batch) {
      const { topic, partition } = batch;
      const from = positions[topic][partition] ?? 0;
      const next = options.until ? Math.min(batch.next, options.until[topic]?.[partition] ?? 0) : batch.next;
      if (next <= from) return;
      await options.before?.(batch);
      const records = batch.records.filter((record) => record.offset < next);
      await writers[partition]?.({ topic, from, next, records });
      positions[topic][partition] = next;
      options.after?.(batch);
    },
  });
  return { stop: () => subscription.stop(), positions: () => structuredClone(positions) };
}

import type { Topic } from "@onbook/schemas";
import { keepTrying, type Logger } from "@onbook/service";
import type { Batch, ConsumeOptions } from "./log.ts";

export interface TopicPartition<T extends Topic = Topic> {
  topic: T;
  partition: number;
}

/** One partition that a group has given to this member. */
export interface Assignment<T extends Topic> extends TopicPartition<T> {
  /** Aborted when the partition is revoked. */
  signal: AbortSignal;
  committedOffset(): Promise<number | undefined>;
  commitOffset(next: number): Promise<void>;
}

export interface GroupHandlers<A> {
  /** Called after each join, even one that brought no partition. */
  onJoined(): void;
  /** Works on a partition until it is revoked, and never rejects. The partition moves on once this has resolved. */
  onAssigned(assignment: A): Promise<unknown>;
}

/** What reading needs of a log. The rules above it are the same for both. */
export interface Source {
  logger: Logger;
  partitions: number;
  ends(topic: Topic): Promise<number[]>;
  batches<T extends Topic>(of: TopicPartition<T>, from: number, signal: AbortSignal): AsyncIterable<Batch<T>>;
}

export function allPartitions<T extends Topic>(topics: readonly T[], count: number): TopicPartition<T>[] {
  return topics.flatMap((topic) => Array.from({ length: count }, (_, partition) => ({ topic, partition })));
}

/** Reads until `stopped`. `joinGroup` stays in the named group until then, and is unused if the options name none. */
export async function consume<T extends Topic>(
  source: Source,
  joinGroup: (group: string, handlers: GroupHandlers<Assignment<T>>) => Promise<void>,
  options: ConsumeOptions<T>,
  stopped: AbortSignal,
  begun: () => void,
): Promise<void> {
  const { topics, from, group } = options;
  const latest = new Map<T, number[]>();
  if (from === "latest") {
    await keepTrying(source.logger, "Cannot find the end of the log", stopped, async () => {
      for (const topic of topics) latest.set(topic, await source.ends(topic));
    });
  }

  const follow = (
    { topic, partition }: TopicPartition<T>,
    until: AbortSignal,
    assignment?: Assignment<T>,
  ): Promise<void> => {
    const groupOffsets = typeof from === "function" ? undefined : assignment;
    let next: number | undefined;
    const warning = `Cannot get on with partition ${partition} of ${topic}`;
    return keepTrying(source.logger, warning, until, async (signal, progressed) => {
      if (typeof from === "function") next = await from(topic, partition);
      next ??= await groupOffsets?.committedOffset();
      if (next === undefined) {
        next = latest.get(topic)?.[partition] ?? 0;
        if (from === "latest") await groupOffsets?.commitOffset(next);
      }
      const reach = async (offset: number): Promise<void> => {
        next = offset;
        await groupOffsets?.commitOffset(offset);
      };
      for await (const batch of source.batches({ topic, partition }, next, signal)) {
        await options.onBatch(batch, { signal, reach });
        await reach(batch.next);
        progressed();
      }
    });
  };

  if (group !== undefined) {
    return joinGroup(group, {
      onJoined: begun,
      onAssigned: (assigned) => follow(assigned, assigned.signal, assigned),
    });
  }
  begun();
  const wanted = allPartitions(topics, source.partitions).filter(
    ({ partition }) => options.partitions?.includes(partition) ?? true,
  );
  await Promise.all(wanted.map((partition) => follow(partition, stopped)));
}

import type { Topic } from "@onbook/schemas";
import { keepTrying, type Logger } from "@onbook/service";
import type { Batch, ConsumeOptions } from "./log.ts";

export interface Place<T extends Topic = Topic> {
  topic: T;
  partition: number;
}

/** What a member of a group is given, until the next rebalance. */
export interface Share<T extends Topic> {
  places: Place<T>[];
  signal: AbortSignal;
  position(place: Place): Promise<number | undefined>;
  remember(place: Place, next: number): Promise<void>;
}

/** What reading needs of a log. The rules above it are the same for both. */
export interface Source {
  logger: Logger;
  partitions: number;
  ends(topic: Topic): Promise<number[]>;
  batches<T extends Topic>(place: Place<T>, from: number, signal: AbortSignal): AsyncIterable<Batch<T>>;
}

/** Runs a term for each share that the group hands out, one at a time, until the subscription stops. */
export type Membership<S> = (term: (share: S) => Promise<unknown>) => Promise<void>;

export function placesOf<T extends Topic>(topics: readonly T[], partitions: number): Place<T>[] {
  return topics.flatMap((topic) =>
    Array.from({ length: partitions }, (_, partition) => ({ topic, partition })),
  );
}

export async function consume<T extends Topic>(
  source: Source,
  membership: Membership<Share<T>> | null,
  options: ConsumeOptions<T>,
  stopped: AbortSignal,
  begun: () => void,
): Promise<void> {
  const { topics, from } = options;
  const latest = new Map<T, number[]>();
  if (from === "latest") {
    await keepTrying(source.logger, "Cannot find the end of the log", stopped, async () => {
      for (const topic of topics) latest.set(topic, await source.ends(topic));
    });
  }

  const follow = (place: Place<T>, until: AbortSignal, group?: Share<T>): Promise<void> => {
    const { topic, partition } = place;
    const bookmarks = typeof from === "function" ? undefined : group;
    let next: number | undefined;
    const trouble = `Cannot get on with partition ${partition} of ${topic}`;
    return keepTrying(source.logger, trouble, until, async (signal, progressed) => {
      if (typeof from === "function") next = await from(topic, partition);
      next ??= await bookmarks?.position(place);
      if (next === undefined) {
        next = latest.get(topic)?.[partition] ?? 0;
        if (from === "latest") await bookmarks?.remember(place, next);
      }
      const reach = async (offset: number): Promise<void> => {
        next = offset;
        await bookmarks?.remember(place, offset);
      };
      for await (const batch of source.batches(place, next, signal)) {
        await options.onBatch(batch, { signal, reach });
        await reach(batch.next);
        progressed();
      }
    });
  };

  const followAll = async (places: Place<T>[], signal: AbortSignal, group?: Share<T>): Promise<void> => {
    begun();
    await Promise.all(places.map((place) => follow(place, signal, group)));
  };
  if (membership) await membership((share) => followAll(share.places, share.signal, share));
  else await followAll(placesOf(topics, source.partitions), stopped);
}

import type { Topic } from "@onbook/schemas";
import { type Logger, messageOf } from "@onbook/service";
import type { Batch, ConsumeOptions, Lease, LeaseHolder } from "../log.ts";
import type { RecordCodec } from "../records.ts";
import { childOf } from "../subscriptions.ts";
import { type Bell, backOff, sleep } from "../waiting.ts";
import type { LogFile } from "./file.ts";
import { asMember } from "./membership.ts";
import type { GroupCommitter } from "./writer.ts";

export interface Embedded {
  file: LogFile;
  codec: RecordCodec;
  writer: GroupCommitter;
  /** Rings after every write, from this process or another. */
  changed: Bell;
  logger: Logger;
}

async function* batches<T extends Topic>(
  { file, codec, changed }: Embedded,
  topic: T,
  partition: number,
  from: number,
  signal: AbortSignal,
): AsyncGenerator<Batch<T>> {
  for (let next = from; !signal.aborted; ) {
    if (file.end(topic, partition) <= next) {
      await changed.next(signal);
      continue;
    }
    const records = file.read(topic, partition, next);
    next = (records.at(-1)?.offset ?? next) + 1;
    const batch = await codec.decode({ topic, partition, records, next });
    if (!signal.aborted) yield batch;
    // Reads are synchronous, so a long backlog would starve the sockets.
    await new Promise(setImmediate);
  }
}

function partitionsOf({ file }: Embedded): number[] {
  return Array.from({ length: file.partitions }, (_, partition) => partition);
}

export function consume<T extends Topic>(
  log: Embedded,
  options: ConsumeOptions<T>,
  stopped: AbortSignal,
  begun: () => void,
): Promise<void> {
  const { file, writer, logger } = log;
  const { topics, group, from } = options;

  const follow = async (topic: T, partition: number, signal: AbortSignal): Promise<void> => {
    const remembers = group !== undefined && typeof from !== "function";
    const remember = async (next: number): Promise<void> => {
      if (remembers) await writer.write(() => file.setPosition(group, topic, partition, next));
    };
    let next: number | undefined;
    for (let failures = 0; !signal.aborted; ) {
      try {
        if (typeof from === "function") next = await from(topic, partition);
        else if (remembers) next ??= file.position(group, topic, partition);
        if (next === undefined) {
          next = from === "latest" ? file.end(topic, partition) : 0;
          await remember(next);
        }
        for await (const batch of batches(log, topic, partition, next, signal)) {
          await options.onBatch(batch);
          next = batch.next;
          failures = 0;
          await remember(next);
        }
      } catch (error) {
        logger.warn({ topic, partition }, `A batch failed and will be read again: ${messageOf(error)}`);
        await sleep(backOff(++failures), signal);
      }
    }
  };

  const followAll = async (signal: AbortSignal): Promise<void> => {
    const all = topics.flatMap((topic) => partitionsOf(log).map((part) => follow(topic, part, signal)));
    begun();
    await Promise.all(all);
  };
  return group === undefined ? followAll(stopped) : asMember(log, group, stopped, followAll);
}

export function lease(
  log: Embedded,
  group: string,
  holder: LeaseHolder,
  stopped: AbortSignal,
  begun: () => void,
): Promise<void> {
  return asMember(log, group, stopped, (owning, isOwner) => {
    const all = partitionsOf(log).map(async (partition) => {
      for (let failures = 0; !owning.aborted; await sleep(backOff(++failures), owning)) {
        const held = childOf(owning);
        const onCommit = (): void => {
          failures = 0;
        };
        await hold(log, { group, partition, held, isOwner, onCommit }, holder).catch((error) => {
          log.logger.warn({ partition }, `A lease ended: ${messageOf(error)}`);
        });
        held.abort();
      }
    });
    begun();
    return Promise.all(all);
  });
}

interface Grant {
  group: string;
  partition: number;
  held: AbortController;
  isOwner(): boolean;
  onCommit(): void;
}

async function hold(log: Embedded, grant: Grant, holder: LeaseHolder): Promise<void> {
  const { file, codec, writer, changed } = log;
  const { group, partition, held } = grant;
  const { signal } = held;
  let paused = false;

  const commit: Lease["commit"] = async (events, resumeAt) => {
    try {
      signal.throwIfAborted();
      const records = codec.encode(events, partition);
      const ends = await writer.write(() => {
        if (signal.aborted || !grant.isOwner()) return null;
        file.setPosition(group, "agent.steps", partition, resumeAt);
        return Object.fromEntries(records.map((record) => [record.topic, file.append(record)]));
      });
      if (!ends) throw new Error(`The lease on partition ${partition} is lost.`);
      grant.onCommit();
      return ends;
    } catch (error) {
      held.abort();
      throw error;
    }
  };

  const onBatch = holder({
    partition,
    signal,
    commit,
    pause() {
      paused = true;
    },
    resume() {
      paused = false;
      changed.ring();
    },
  });
  const from = file.position(group, "agent.steps", partition) ?? 0;
  for await (const batch of batches(log, "agent.steps", partition, from, signal)) {
    while (paused && !signal.aborted) await changed.next(signal);
    if (!signal.aborted) onBatch(batch);
  }
}

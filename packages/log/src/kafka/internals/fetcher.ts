import type { Topic } from "@onbook/schemas";
import { keepTrying } from "@onbook/service";
import kafkajs, { type Broker, type Cluster } from "kafkajs";
import type { TopicPartition } from "../../consume.ts";
import { Notifier } from "../../notifier.ts";
import type { Stored, StoredBatch } from "../../records.ts";
import { codeOf } from "../client.ts";
import type { Brokers } from "./brokers.ts";

const READ_COMMITTED = 1;
/** Records end a poll at once. This only bounds how long a partition waits to be let into the next one. */
const POLL_MS = 100;
/** A partition is fetched ahead of its handler until this much is waiting. */
const AHEAD_BYTES = 4_000_000;
const RESPONSE_BYTES = 16_000_000;
/** Roughly what a record costs in memory besides its bytes. */
const RECORD_BYTES = 100;

interface Cursor extends TopicPartition {
  name: string;
  /** The offset after all that has been fetched. */
  next: number;
  waiting: Stored[];
  bytes: number;
  failure?: Error;
  moved: Notifier;
}

interface Fetched {
  partition: number;
  abortedTransactions: { producerId: string; firstOffset: string }[];
  messages: { offset: string; key: Buffer | null; value: Buffer | null; isControlRecord: boolean }[];
}

/**
 * Reads committed records, with one long poll to each broker for all the partitions of a subscription.
 * kafkajs's own consumer needs a group, hides transaction markers, and stops fetching while any handler is busy.
 */
export class Fetcher {
  readonly #cursors = new Set<Cursor>();
  readonly #roomToFetch = new Notifier();
  readonly #brokers: Brokers;

  constructor(brokers: Brokers, topics: readonly Topic[], stopped: AbortSignal) {
    this.#brokers = brokers;
    void keepTrying(brokers.logger, "Cannot read from Kafka", stopped, async (signal, progressed) => {
      const cluster = await brokers.connect(signal, topics);
      await Promise.all(
        cluster.getNodeIds().map((node) => this.#poll(cluster, `${node}`, signal, progressed)),
      );
    });
  }

  /** Each batch holds all that has arrived since the last, so batches grow when the reader falls behind. */
  async *read<T extends Topic>(
    of: TopicPartition<T>,
    from: number,
    signal: AbortSignal,
  ): AsyncGenerator<StoredBatch<T>> {
    const name = this.#brokers.named(of.topic);
    const cursor: Cursor = { ...of, name, next: from, waiting: [], bytes: 0, moved: new Notifier() };
    this.#cursors.add(cursor);
    this.#roomToFetch.notify();
    try {
      for (let next = from; !signal.aborted; ) {
        if (cursor.next > next) {
          next = cursor.next;
          cursor.bytes = 0;
          this.#roomToFetch.notify();
          yield { ...of, records: cursor.waiting.splice(0), next };
        } else if (cursor.failure) throw cursor.failure;
        else await cursor.moved.next(signal);
      }
    } finally {
      this.#cursors.delete(cursor);
    }
  }

  async #poll(cluster: Cluster, nodeId: string, signal: AbortSignal, progressed: () => void): Promise<void> {
    while (!signal.aborted) {
      const cursors = [...this.#cursors].filter(
        (cursor) => cursor.bytes < AHEAD_BYTES && !cursor.failure && leaderOf(cluster, cursor) === nodeId,
      );
      if (cursors.length > 0) {
        await this.#fetch(await cluster.findBroker({ nodeId }), cursors);
        progressed();
      } else {
        await this.#roomToFetch.next(signal);
        // Partitions tend to start together; let them share the first poll.
        await new Promise(setImmediate);
      }
    }
  }

  async #fetch(broker: Broker, cursors: Cursor[]): Promise<void> {
    const find = (name: string, partition: number): Cursor | undefined =>
      cursors.find((cursor) => cursor.name === name && cursor.partition === partition);
    try {
      const { responses } = await broker.fetch({
        isolationLevel: READ_COMMITTED,
        maxWaitTime: POLL_MS,
        maxBytes: RESPONSE_BYTES,
        topics: cursors.map(({ name, partition, next }) => ({
          topic: name,
          partitions: [{ partition, fetchOffset: `${next}`, maxBytes: AHEAD_BYTES }],
        })),
      });
      for (const { topicName, partitions } of responses as { topicName: string; partitions: Fetched[] }[]) {
        for (const fetched of partitions) advance(find(topicName, fetched.partition) as Cursor, fetched);
      }
    } catch (error) {
      const { topic, partition } = error as { topic: string; partition: number };
      const lost = codeOf(error) === "OFFSET_OUT_OF_RANGE" && find(topic, partition);
      if (!lost) throw error;
      await this.#relocate(lost);
    }
  }

  async #relocate(cursor: Cursor): Promise<void> {
    const { name, topic, partition, next } = cursor;
    const start = (await this.#brokers.offsets(topic, "start"))[partition] ?? 0;
    if (next < start) {
      this.#brokers.logger.warn(
        `Kafka has deleted offsets ${next} to ${start - 1} of ${name}, partition ${partition}.`,
      );
      cursor.next = start;
    } else {
      cursor.failure = new Error(`offset ${next} is past the end of ${name}. Was the topic made anew?`);
    }
    cursor.moved.notify();
  }
}

function leaderOf(cluster: Cluster, { name, partition }: Cursor): string {
  const [leader = ""] = Object.keys(cluster.findLeaderForPartitions(name, [partition]));
  if (cluster.getNodeIds().map(String).includes(leader)) return leader;
  throw new Error(`partition ${partition} of ${name} has no leader`);
}

function advance(cursor: Cursor, fetched: Fetched): void {
  const last = fetched.messages.at(-1);
  if (!last) return;
  for (const { offset, key, value, isControlRecord } of kafkajs.filterAbortedMessages(fetched)) {
    // The broker sends whole record batches, which may begin before the offset that was asked for.
    if (isControlRecord || Number(offset) < cursor.next) continue;
    cursor.waiting.push({ offset: Number(offset), key, value });
    cursor.bytes += RECORD_BYTES + (key?.length ?? 0) + (value?.length ?? 0);
  }
  cursor.next = Math.max(cursor.next, Number(last.offset) + 1);
  cursor.moved.notify();
}

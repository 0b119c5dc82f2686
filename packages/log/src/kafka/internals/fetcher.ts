import { setImmediate as nextTurn } from "node:timers/promises";
import type { Topic } from "@onbook/schemas";
import { keepTrying } from "@onbook/service";
import kafkajs, { type Broker, type Cluster } from "kafkajs";
import type { TopicPartition } from "../../consume.ts";
import { Notifier } from "../../notifier.ts";
import type { Stored, StoredBatch } from "../../records.ts";
import { codeOf } from "../client.ts";
import { batchesIn, type RecordBatch, recordsOf } from "../record-batches.ts";
import type { Brokers } from "./brokers.ts";
import { type FetchedPartition, fetchBytes } from "./fetch-bytes.ts";

const READ_COMMITTED = 1;
/** Records end a poll at once. This only bounds how long a partition waits to be let into the next one. */
const POLL_MS = 100;
/** For a poll that holds every partition, so that none can be waiting. An idle reader then costs less. */
const FULL_POLL_MS = 500;
/** A partition is fetched ahead of its handler until this much is waiting. */
const AHEAD_BYTES = 4_000_000;
const RESPONSE_BYTES = 16_000_000;
/** A reader that gets less than this is keeping up, and gains more from handling it at once than from fetching ahead. */
const FEW_BYTES = 16_000;
/** Roughly what a record costs in memory besides its bytes. */
const RECORD_BYTES = 100;

interface Cursor extends TopicPartition {
  name: string;
  /** The offset after all that has been fetched. */
  next: number;
  /** They stay compressed until the handler is ready for them. */
  waiting: RecordBatch[];
  bytes: number;
  failure?: Error;
  moved: Notifier;
}

/**
 * Reads committed records, with one long poll to each broker for all the partitions of a subscription.
 * kafkajs's own consumer needs a group, hides transaction markers, and stops fetching while any handler is busy.
 */
export class Fetcher {
  readonly #cursors = new Set<Cursor>();
  readonly #roomToFetch = new Notifier();
  readonly #brokers: Brokers;
  readonly #topics: readonly Topic[];

  constructor(brokers: Brokers, topics: readonly Topic[], stopped: AbortSignal) {
    this.#brokers = brokers;
    this.#topics = topics;
    void keepTrying(brokers.logger, "Cannot read from Kafka", stopped, async (signal, progressed) => {
      const cluster = await brokers.connect(signal, topics);
      await Promise.all(
        cluster.getNodeIds().map((node) => this.#poll(cluster, `${node}`, signal, progressed)),
      );
    });
  }

  /** Each batch holds what has arrived since the last, so batches grow when the reader falls behind. */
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
          const taken = await take(cursor, next);
          next = taken.next;
          this.#roomToFetch.notify();
          yield { ...of, ...taken };
        } else if (cursor.failure) throw cursor.failure;
        else await cursor.moved.next(signal);
      }
    } finally {
      this.#cursors.delete(cursor);
    }
  }

  async #poll(cluster: Cluster, nodeId: string, signal: AbortSignal, progressed: () => void): Promise<void> {
    while (!signal.aborted) {
      const ready = [...this.#cursors].filter((cursor) => cursor.bytes < AHEAD_BYTES && !cursor.failure);
      const cursors = ready.filter((cursor) => leaderOf(cluster, cursor) === nodeId);
      if (cursors.length > 0) {
        const maxWaitTime = ready.length === this.#partitionsIn(cluster) ? FULL_POLL_MS : POLL_MS;
        const broker = await cluster.findBroker({ nodeId });
        const bytes = await this.#fetch(broker, cursors, maxWaitTime);
        progressed();
        if (bytes > 0 && bytes < FEW_BYTES) await afterHandlers();
      } else {
        await this.#roomToFetch.next(signal);
        // Partitions tend to start together; let them share the first poll.
        await nextTurn();
      }
    }
  }

  #partitionsIn(cluster: Cluster): number {
    return this.#topics.flatMap((topic) => cluster.findTopicPartitionMetadata(this.#brokers.named(topic)))
      .length;
  }

  /** Resolves to the size of what came. */
  async #fetch(broker: Broker, cursors: Cursor[], maxWaitTime: number): Promise<number> {
    const find = (name: string, partition: number): Cursor | undefined =>
      cursors.find((cursor) => cursor.name === name && cursor.partition === partition);
    try {
      const partitions = await fetchBytes(broker, {
        isolationLevel: READ_COMMITTED,
        maxWaitTime,
        maxBytes: RESPONSE_BYTES,
        topics: cursors.map(({ name, partition, next }) => ({
          topic: name,
          partitions: [{ partition, fetchOffset: `${next}`, maxBytes: AHEAD_BYTES }],
        })),
      });
      for (const fetched of partitions) advance(find(fetched.topic, fetched.partition) as Cursor, fetched);
      return partitions.reduce((sum, { records }) => sum + records.length, 0);
    } catch (error) {
      const { topic, partition } = error as { topic: string; partition: number };
      const lost = codeOf(error) === "OFFSET_OUT_OF_RANGE" && find(topic, partition);
      if (!lost) throw error;
      await this.#relocate(lost);
      return 0;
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

/** One turn for handlers to take their records, and one for what they then gather and send. */
async function afterHandlers(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

function leaderOf(cluster: Cluster, { name, partition }: Cursor): string {
  const [leader = ""] = Object.keys(cluster.findLeaderForPartitions(name, [partition]));
  if (cluster.getNodeIds().map(String).includes(leader)) return leader;
  throw new Error(`partition ${partition} of ${name} has no leader`);
}

function advance(cursor: Cursor, { records, abortedTransactions }: FetchedPartition): void {
  const batches = batchesIn(records);
  const last = batches.at(-1);
  if (!last) return;
  // A batch is committed or aborted whole, so kafkajs's filter is shown each as one message.
  const messages = batches.map((batch) => ({
    batch,
    offset: `${batch.lastOffset}`,
    key: batch.controlKey,
    isControlRecord: batch.controlKey !== null,
    batchContext: batch,
  }));
  for (const { batch, isControlRecord } of kafkajs.filterAbortedMessages({ messages, abortedTransactions })) {
    if (isControlRecord || batch.lastOffset < cursor.next) continue;
    cursor.waiting.push(batch);
    cursor.bytes += RECORD_BYTES + batch.bytes.length;
  }
  cursor.next = Math.max(cursor.next, last.lastOffset + 1);
  cursor.moved.notify();
}

/** Opens waiting batches until there are none, or their records are enough for one round of the handler. */
async function take(cursor: Cursor, from: number): Promise<{ records: Stored[]; next: number }> {
  const records: Stored[] = [];
  let [opened, expanded] = [0, 0];
  while (opened < cursor.waiting.length && expanded < AHEAD_BYTES) {
    const batch = cursor.waiting[opened++] as RecordBatch;
    const contents = await recordsOf(batch);
    // The broker sends whole batches, which may begin before the offset that was asked for.
    for (const record of contents.records) if (record.offset >= from) records.push(record);
    expanded += contents.bytes + RECORD_BYTES * contents.records.length;
    cursor.bytes -= RECORD_BYTES + batch.bytes.length;
  }
  const last = cursor.waiting.splice(0, opened).at(-1);
  return { records, next: last && cursor.waiting.length > 0 ? last.lastOffset + 1 : cursor.next };
}

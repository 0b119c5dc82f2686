import { isLessonEvent, type OnbookEvent, RUN_TOPICS, TOPICS, type Topic } from "@onbook/schemas";
import { type Context, childController, OnbookError } from "@onbook/service";
import { consume, type Source } from "../consume.ts";
import { holdLease } from "../lease.ts";
import { type ConsumeOptions, type Log, UnfitEventError } from "../log.ts";
import { RecordCodec } from "../records.ts";
import { Subscriptions } from "../subscriptions.ts";
import { KafkaClient } from "./client.ts";
import { faultsIn } from "./findings.ts";
import { Brokers } from "./internals/brokers.ts";
import { Fetcher } from "./internals/fetcher.ts";
import { GroupMembership } from "./internals/group.ts";
import { lessonsFaultOf, writeFaultOf } from "./lessons-access.ts";
import { Publisher } from "./publisher.ts";
import { Registry } from "./registry.ts";
import type { KafkaLogOptions } from "./settings.ts";
import {
  administer,
  ensureTopics,
  existingTopics,
  isDenial,
  longestStay,
  roomIn,
  settled,
  type TopicState,
} from "./topics.ts";
import { fence } from "./transactions.ts";

/** What a dead letter takes besides the refused value: its key, its reason and the rest. */
const DEAD_LETTER_OVERHEAD_BYTES = 20_000;

/** Creates the topics and registers the schemas. It rejects with an `OnbookError` if either cannot be done. */
export async function openKafkaLog(options: KafkaLogOptions, { logger }: Context): Promise<Log> {
  const client = new KafkaClient(options);
  const registry = new Registry(options);
  const closed = childController();

  const topics = await administer(client, options, (admin) => ensureTopics(admin, options));
  for (const { level, message } of faultsIn(topics, options)) {
    if (level === "error") throw new OnbookError(message);
    logger.warn(message);
  }
  const [schemas, lessonsFault] = await Promise.all([
    registry.open(logger).catch((error) => Promise.reject(registry.explain(error))),
    lessonsFaultOf(client, topics, options),
  ]);
  const usable = lessonsFault ? RUN_TOPICS : TOPICS;
  const brokers = new Brokers(client, options.prefix, logger, closed.signal, usable);

  const letters = topics.find(({ topic }) => topic === "onbook.dead-letters") as TopicState;
  const { partitions } = letters;
  const codec = new RecordCodec(schemas, partitions);
  const publisher = new Publisher(brokers, closed.signal);
  const subscriptions = new Subscriptions();
  const ends = async (topic: Topic): Promise<number[]> =>
    usable.includes(topic) ? settled(() => brokers.offsets(topic, "end")) : new Array(partitions).fill(0);

  const sourceOf = (read: readonly Topic[], stopped: AbortSignal): Source => {
    const fetcher = new Fetcher(brokers, read, stopped);
    return {
      logger,
      partitions,
      ends,
      async *batches(of, from, signal) {
        for await (const stored of fetcher.read(of, from, signal)) {
          const batch = await codec.decode(stored);
          if (!signal.aborted) yield batch;
        }
      },
    };
  };

  const close = async (): Promise<void> => {
    await Promise.all([subscriptions.close(), publisher.drain()]);
    closed.abort();
  };

  return {
    partitions,
    partitionOf: (runId) => codec.partitionOf(runId),
    decode: (value) => codec.decodeValue(value),
    async publish(events) {
      if (lessonsFault && events.some(isLessonEvent)) throw new UnfitEventError(lessonsFault);
      const records = codec.encode(events.map((event) => fitted(event, letters)));
      subscriptions.checkOpen();
      await publisher.publish(records).catch((error) => {
        throw events.every(isLessonEvent) && isDenial(error)
          ? new UnfitEventError(writeFaultOf(options))
          : error;
      });
    },
    consume: <T extends Topic>(reading: ConsumeOptions<T>) =>
      subscriptions.start(async (stopped, begun) => {
        const read = reading.topics.filter((topic) => usable.includes(topic));
        if (read.length === 0) return begun();
        return consume(
          sourceOf(read, stopped),
          (group, handlers) => new GroupMembership(brokers, group, read, partitions).run(stopped, handlers),
          { ...reading, topics: read },
          stopped,
          begun,
        );
      }),
    lease: (group, holder) =>
      subscriptions.start((stopped, begun) => {
        const source = sourceOf(["agent.steps"], stopped);
        return new GroupMembership(brokers, group, ["agent.steps"], partitions).run(stopped, {
          onJoined: begun,
          onAssigned: (assigned) =>
            holdLease(source, codec, assigned, (released) => fence(brokers, assigned, released), holder),
        });
      }),
    ends,
    starts: (topic) => settled(() => brokers.offsets(topic, "start")),
    lessonsFault,
    keptFor: async () =>
      longestStay(await administer(client, options, (admin) => existingTopics(admin, options))),
    close,
  };
}

/** A dead-letter topic that an operator made may be smaller than ours, and a letter that never fits would stall its consumer. */
function fitted(event: OnbookEvent, letters: TopicState): OnbookEvent {
  if (event.type !== "RecordRefused" || !event.value) return event;
  return { ...event, value: event.value.subarray(0, roomIn(letters) - DEAD_LETTER_OVERHEAD_BYTES) };
}

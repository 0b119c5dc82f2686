// kafkajs with nothing of Onbook around it: the baselines of `pnpm bench`.
import { randomUUID } from "node:crypto";
import kafkajs, { type Consumer, type ConsumerConfig, type Kafka } from "kafkajs";

/** By default kafkajs waits 300 ms whenever a transaction follows another closely. Onbook retries sooner too. */
const RETRY = { initialRetryTime: 2, maxRetryTime: 250, retries: 100 };
const PRODUCER = { idempotent: true, createPartitioner: kafkajs.Partitioners.DefaultPartitioner };

function clientOf(brokers: string): Kafka {
  return new kafkajs.Kafka({ brokers: brokers.split(","), retry: RETRY, logLevel: kafkajs.logLevel.NOTHING });
}

async function subscribed(
  kafka: Kafka,
  topics: string[],
  config: Partial<ConsumerConfig> = {},
): Promise<Consumer> {
  const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100, retry: RETRY, ...config });
  await consumer.connect();
  await consumer.subscribe({ topics, fromBeginning: true });
  return consumer;
}

/** Answers each batch of one topic on another, in a transaction with its offset. It never ends. */
export async function relay(brokers: string, input: string, output: string): Promise<void> {
  const kafka = clientOf(brokers);
  const producer = kafka.producer({ ...PRODUCER, transactionalId: input });
  await producer.connect();
  const consumer = await subscribed(kafka, [input], { groupId: input });
  await consumer.run({
    autoCommit: false,
    async eachBatch({ batch }) {
      const transaction = await producer.transaction();
      await transaction.send({
        topic: output,
        messages: batch.messages.map(({ key }) => ({ key, value: "silent" })),
      });
      const partitions = [{ partition: batch.partition, offset: `${Number(batch.lastOffset()) + 1}` }];
      await transaction.sendOffsets({ consumerGroupId: input, topics: [{ topic: input, partitions }] });
      await transaction.commit();
    },
  });
}

export interface RoundTrips {
  /** Milliseconds from sending a record until its answer is read as committed. One at a time. */
  trip(key: string, value: string): Promise<number>;
  close(): Promise<void>;
}

/** The other end of `relay`. It creates both topics. */
export async function roundTrips(brokers: string, input: string, output: string): Promise<RoundTrips> {
  const kafka = clientOf(brokers);
  const [admin, producer] = [kafka.admin(), kafka.producer(PRODUCER)];
  await admin.createTopics({ topics: [input, output].map((topic) => ({ topic, numPartitions: 4 })) });
  await Promise.all([admin.disconnect(), producer.connect()]);
  const consumer = await subscribed(kafka, [output]);
  let answered = (): void => {};
  await consumer.run({ autoCommit: false, eachMessage: async () => answered() });
  return {
    async trip(key, value) {
      const began = performance.now();
      const answer = new Promise<void>((resolve) => {
        answered = resolve;
      });
      await Promise.all([producer.send({ topic: input, messages: [{ key, value }] }), answer]);
      return performance.now() - began;
    },
    close: async () => void (await Promise.all([consumer.disconnect(), producer.disconnect()])),
  };
}

/** Hands over the first `count` records of the topics, in batches as large as Onbook's. */
export async function consumeAll(
  brokers: string,
  topics: string[],
  count: number,
  take: (messages: { offset: string; value: Buffer }[]) => Promise<void>,
): Promise<void> {
  const consumer = await subscribed(clientOf(brokers), topics, { maxBytesPerPartition: 4e6, maxBytes: 16e6 });
  let left = count;
  await new Promise<void>((resolve, reject) => {
    consumer.on(consumer.events.CRASH, ({ payload }) => reject(payload.error));
    const eachBatch = async ({ batch }: kafkajs.EachBatchPayload): Promise<void> => {
      await take(batch.messages as { offset: string; value: Buffer }[]);
      left -= batch.messages.length;
      if (left === 0) resolve();
    };
    consumer.run({ autoCommit: false, eachBatch }).catch(reject);
  }).finally(() => consumer.disconnect());
}

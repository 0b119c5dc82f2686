import { MAX_RECORD_BYTES, type Topic } from "@onbook/schemas";
import type { Producer } from "kafkajs";
import type { Outgoing } from "../records.ts";
import type { Brokers } from "./internals/brokers.ts";

/** An upper bound on the framing of one record in a batch. */
const FRAME_BYTES = 30;
/** kafkajs groups records by partition in quadratic time. */
const REQUEST_RECORDS = 2000;

/** Splits records, in order, into requests that fit the broker's limit on a batch. */
export function* requestsOf(records: Outgoing[]): Generator<Outgoing[]> {
  let request: Outgoing[] = [];
  let bytes = 0;
  for (const record of records) {
    const size = FRAME_BYTES + record.key.length + record.value.length;
    if (request.length === REQUEST_RECORDS || (request.length > 0 && bytes + size > MAX_RECORD_BYTES)) {
      yield request;
      request = [];
      bytes = 0;
    }
    request.push(record);
    bytes += size;
  }
  if (request.length > 0) yield request;
}

/** Resolves to the offset after the last record of each topic, which means something if they share a partition. */
export async function send(
  brokers: Brokers,
  sender: Pick<Producer, "sendBatch">,
  request: Outgoing[],
): Promise<Partial<Record<Topic, number>>> {
  const groups = [...new Set(request.map(({ topic }) => topic))].map((topic) => ({
    topic,
    messages: request.filter((record) => record.topic === topic),
  }));
  const acks = await sender.sendBatch({
    topicMessages: groups.map(({ topic, messages }) => ({ topic: brokers.named(topic), messages })),
  });
  return Object.fromEntries(
    groups.map(({ topic, messages }) => {
      const ack = acks.find(({ topicName }) => topicName === brokers.named(topic));
      return [topic, Number(ack?.baseOffset) + messages.length];
    }),
  );
}

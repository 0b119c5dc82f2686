import type { Broker } from "kafkajs";
import { ByteReader } from "../byte-reader.ts";

export interface FetchedPartition {
  topic: string;
  partition: number;
  abortedTransactions: { producerId: string; firstOffset: string }[];
  /** Record batches as the broker stores them. The last may be cut short. */
  records: Buffer;
}

/** One request in kafkajs, with the functions that read its response. `parse` throws for an error code. */
interface Exchange {
  request: { apiVersion: number };
  response: { decode(bytes: Buffer): unknown; parse(decoded: unknown): unknown };
}

/** What kafkajs's broker has and its types leave out. */
interface RawBroker extends Broker {
  lookupRequest(apiKey: number, versions: unknown): (request: unknown) => Exchange;
}

interface Response {
  throttleTime: number;
  clientSideThrottleTime: number;
  responses: { topicName: string; partitions: (FetchedPartition & { errorCode: number })[] }[];
}

/**
 * Like `broker.fetch`, but leaves the records as bytes. kafkajs would expand every batch of the response at once, to
 * any size, and fail the whole fetch for ever on one that it cannot read.
 */
export async function fetchBytes(
  broker: Broker,
  request: Parameters<Broker["fetch"]>[0],
): Promise<FetchedPartition[]> {
  const view: RawBroker = Object.create(broker);
  view.lookupRequest = (apiKey, versions) => (fields) => {
    const exchange = (broker as RawBroker).lookupRequest(apiKey, versions)(fields);
    const decode = (bytes: Buffer): Response => readFetchResponse(bytes, exchange.request.apiVersion);
    return { ...exchange, response: { ...exchange.response, decode } };
  };
  const { responses }: Response = await view.fetch(request);
  return responses.flatMap(({ partitions }) => partitions);
}

/** Versions 4, the first with transactions, to 11, kafkajs's last: https://kafka.apache.org/protocol#The_Messages_Fetch */
export function readFetchResponse(bytes: Buffer, version: number): Response {
  const reader = new ByteReader(bytes);
  const throttleTime = reader.int32();
  // The error code and the id of a fetch session, which kafkajs never opens.
  if (version >= 7) reader.take(6);
  const responses = reader.list(() => {
    const topic = reader.take(reader.int16()).toString();
    const partitions = reader.list(() => {
      const [partition, errorCode] = [reader.int32(), reader.int16()];
      // The high watermark, the last stable offset and the log's start.
      reader.take(version >= 5 ? 24 : 16);
      const abortedTransactions = reader.list(() => ({
        producerId: `${reader.int64()}`,
        firstOffset: `${reader.int64()}`,
      }));
      // The preferred replica.
      if (version >= 11) reader.take(4);
      const records = reader.take(Math.max(0, reader.int32()));
      return { topic, partition, errorCode, abortedTransactions, records };
    });
    return { topicName: topic, partitions };
  });
  // From version 8 on, the broker answers at once and leaves the waiting to the client.
  return version >= 8
    ? { throttleTime: 0, clientSideThrottleTime: throttleTime, responses }
    : { throttleTime, clientSideThrottleTime: 0, responses };
}

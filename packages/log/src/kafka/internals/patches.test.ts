import { createRequire } from "node:module";
import { afterEach, expect, test, vi } from "vitest";

// These reach into kafkajs, because each checks one part of infra/patches/kafkajs@2.2.4.patch.
const inside = (path: string) => createRequire(import.meta.url)(`kafkajs/src/${path}`);
const logger = { debug() {}, warn() {}, error() {} };

afterEach(() => vi.useRealTimers());

test("kafkajs is the version whose private API this folder uses", () => {
  expect(inside("../package.json").version).toBe("2.2.4");
});

const ABORT = Buffer.alloc(4);
const from = (producerId: string, offset: number, more = {}) => ({
  offset: `${offset}`,
  batchContext: { producerId, inTransaction: true },
  ...more,
});
const marker = { key: ABORT, isControlRecord: true };
const began = (producerId: string, offset: number) => ({ producerId, firstOffset: `${offset}` });

test.each([
  [
    "end in another order",
    [from("A", 0), from("B", 1), from("B", 2, marker), from("A", 3, marker)],
    ["B", "A"],
  ],
  ["began before the fetch", [from("B", 5), from("A", 6)], ["A", "B"]],
  ["hold a key that looks like a marker", [from("A", 0, { key: ABORT }), from("A", 1)], ["A"]],
])("hides aborted transactions that %s", (_, messages, aborted) => {
  const abortedTransactions = aborted.map((id) => began(id, id === "A" ? 0 : 1));
  const shown = inside("consumer/filterAbortedMessages")({ messages, abortedTransactions });
  expect(shown.filter(({ isControlRecord }) => !isControlRecord)).toEqual([]);
});

test("sets no timer on an idle connection", () => {
  vi.useFakeTimers();
  const RequestQueue = inside("network/requestQueue");
  new RequestQueue({ logger }).checkPendingRequests();
  expect(vi.getTimerCount()).toBe(0);
});

test("decodes a batch of more records than fit on the stack", async () => {
  const [Encoder, Decoder] = [inside("protocol/encoder"), inside("protocol/decoder")];
  const record = inside("protocol/recordBatch/record/v0")({ value: "" });
  const batch = await inside("protocol/recordBatch/v0").RecordBatch({ records: Array(130_000).fill(record) });
  const decoder = new Decoder(new Encoder().writeBytes(batch.buffer).buffer);
  expect((await inside("protocol/requests/fetch/v4/decodeMessages")(decoder)).length).toBe(130_000);
});

test.each([
  ["the other broker has not answered yet", { 0: [0], 1: [1] }],
  ["the failed partition has moved to the broker that answered", { 0: [0, 1] }],
])("writes each partition once when a send is retried and %s", async (_, leadersAfter) => {
  let leaders: object = { 0: [0], 1: [1] };
  const written: number[] = [];
  let failed = false;
  const brokers = [0, 1].map((nodeId) => ({
    nodeId,
    async produce({ topicData: [{ partitions }] }) {
      if (nodeId === 1 && !failed) {
        failed = true;
        leaders = leadersAfter;
        throw Object.assign(new Error("not now"), { retriable: true });
      }
      await new Promise((resolve) => setTimeout(resolve, 20));
      written.push(...partitions.map(({ partition }) => partition));
      return { topics: [{ topicName: "t", partitions: partitions.map(({ partition }) => ({ partition })) }] };
    },
  }));
  const cluster = {
    isConnected: () => true,
    addMultipleTargetTopics() {},
    refreshMetadataIfNecessary() {},
    findTopicPartitionMetadata: () => [{}, {}],
    findBroker: ({ nodeId }) => brokers[nodeId],
    findLeaderForPartitions: (_topic, wanted) =>
      Object.fromEntries(
        Object.entries(leaders)
          .map(([node, led]) => [node, led.filter((partition) => wanted.includes(`${partition}`))])
          .filter(([, led]) => led.length > 0),
      ),
  };
  const send = inside("producer/sendMessages")({
    logger,
    cluster,
    partitioner: ({ message }) => message.partition,
    eosManager: inside("producer/eosManager")({ logger: { ...logger, namespace: () => logger }, cluster }),
    retrier: inside("retry")({ initialRetryTime: 1 }),
  });
  await send({ topicMessages: [{ topic: "t", messages: [{ partition: 0 }, { partition: 1 }] }] });
  expect(written.sort()).toEqual([0, 1]);
});

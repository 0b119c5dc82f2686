import { deadLetter } from "@onbook/log";
import { MAX_RECORD_BYTES } from "@onbook/schemas";
import { describe, expect, test } from "vitest";
import { services } from "../support/services.ts";
import { registryProxy } from "./proxy.ts";
import { framed, schemaOf, stranger } from "./stranger.ts";
import { ended, kafkaOptions, listening, openKafka, read, status, until } from "./support.ts";

const GZIP = 1;
const TOPIC = 2;
const options = kafkaOptions({ partitions: 2 });

async function given(more = {}) {
  const context = listening();
  const log = await openKafka({ ...options, ...more }, context);
  const other = stranger(options);
  const schema = schemaOf("RunEnded");
  const { id } = await other.register(schema);
  const key = [..."abcdef"].find((run) => log.partitionOf(run) === 0) as string;
  const record = (reason: string) => ({ key, partition: 0, value: framed(id, schema, ended(key, reason)) });
  const reader = await read(log, "agent.steps", { from: "latest" });
  return { log, other, key, record, reader, topic: other.name("agent.steps"), warnings: context.warnings };
}

describe.skipIf(!services)("records from other producers", () => {
  test("are refused with a reason when they cannot be used, and the partition moves on", async () => {
    const { log, other, key, record, reader, topic } = await given();
    const good = record("good");
    const mutation = schemaOf("StatusUpdated");
    const misfiled = framed(
      (await other.register(mutation, "memory.mutations")).id,
      mutation,
      status(key, "x"),
    );
    const header = good.value.subarray(0, 5);
    const bad = {
      "no value": { value: null },
      "wire format": { value: Buffer.from('{"type":"RunEnded"}') },
      "no schema has the id 2000000000": { value: framed(2e9, schemaOf("RunEnded"), ended(key, "x")) },
      "no schema has the id -1": { value: framed(-1, schemaOf("RunEnded"), ended(key, "x")) },
      "end too soon": { value: good.value.subarray(0, -1) },
      "left over": { value: Buffer.concat([good.value, Buffer.alloc(1)]) },
      negative: { value: Buffer.concat([header, Buffer.from([1])]) },
      "not a time": {
        value: framed(header.readInt32BE(1), schemaOf("RunEnded"), { ...ended(key, "x"), at: -1 }),
      },
      "key is not its runId": { key: null },
      "belongs on memory.mutations": { value: misfiled },
      "over the limit": record("x".repeat(2 * MAX_RECORD_BYTES)),
    };
    const messages = [...Object.values(bad).map((flaw) => ({ ...good, ...flaw })), good];
    const producer = await other.producer();
    await producer.send({ topic, messages, compression: GZIP });
    await until(() => expect(reader.texts()).toEqual(["good"]));
    const refused = reader.refused();
    expect(refused.map(({ reason }) => reason)).toEqual(
      Object.keys(bad).map((part) => expect.stringContaining(part)),
    );

    await producer.send({ topic, messages: [{ ...good, partition: 1 }] });
    await until(() => expect(reader.refused().at(-1)?.reason).toContain("partitioner=murmur2_random"));

    const letters = await read(log, "onbook.dead-letters");
    await log.publish(
      refused.map((one) => deadLetter({ topic: "agent.steps", partition: 0 }, one, "test", 1)),
    );
    await letters.caughtUp();
    const kept = letters.batches.flatMap(({ records }) => records.map(({ event }) => event));
    expect(kept.sort((a, b) => a.offset - b.offset).map(({ value }) => value?.toString("base64"))).toEqual(
      messages.slice(0, -1).map(({ value }) => value?.toString("base64")),
    );
  });

  test("are refused as one when their batch expands past the limit, and the partition moves on", async () => {
    const { log, other, record, reader, topic } = await given();
    const [start = 0] = await log.ends("agent.steps");
    const producer = await other.producer();
    const large = { ...record(""), value: Buffer.alloc(17 * 2 ** 20) };
    await producer.send({ topic, messages: [large, large], compression: GZIP });
    await producer.send({ topic, messages: [record("after")], compression: GZIP });
    await until(() => expect(reader.texts()).toEqual(["after"]));
    expect(reader.refused().map(({ offset, reason }) => [offset, reason])).toEqual([
      [
        start + 1,
        expect.stringContaining(`${start} to ${start + 1} cannot be read: it expands to over 32 MB`),
      ],
    ]);
  });

  test("are expanded only as fast as they are handled, however many one fetch brings", async () => {
    const { log, other, record, topic } = await given();
    const starts = await log.ends("agent.steps");
    const producer = await other.producer();
    const messages = Array(5).fill(record("a".repeat(900_000)));
    for (const _ of [1, 2, 3]) await producer.send({ topic, messages, compression: GZIP });
    const reader = await read(log, "agent.steps", { from: async (_, partition) => starts[partition] ?? 0 });
    await until(() => expect(reader.texts()).toHaveLength(15));
    expect(reader.batches.map(({ records }) => records.length).filter(Boolean)).toEqual([5, 5, 5]);
  });

  test("fit a dead-letter topic that an operator has made smaller", async () => {
    const { other, key } = await given();
    const configEntries = [{ name: "max.message.bytes", value: "1048588" }];
    const resources = [{ type: TOPIC, name: other.name("onbook.dead-letters"), configEntries }];
    await (await other.admin()).alterConfigs({ validateOnly: false, resources });
    const refusal = { offset: 0, reason: "large", key: Buffer.from(key), value: Buffer.alloc(2_000_000) };
    await until(async () => {
      const log = await openKafka(options);
      const letters = await read(log, "onbook.dead-letters", { from: "latest" });
      await log.publish([deadLetter({ topic: "agent.steps", partition: 0 }, refusal, "test", 1)]);
      await until(() => expect(letters.texts()).toEqual(["large"]));
      expect(letters.batches[0]?.records[0]?.event).toMatchObject({
        size: 2_000_000,
        value: { length: 1_027_588 },
      });
    });
  });

  test("are read under a newer schema, and skipped if their type is unknown", async () => {
    const { other, key, record, reader, topic } = await given();
    const newer = schemaOf("RunEnded", { name: "mood", type: "string", default: "" });
    const unknown = { ...schemaOf("RunEnded"), name: "RunPaused" };
    const written = async (schema: typeof newer, value: object) => ({
      ...record(""),
      value: framed((await other.register(schema)).id, schema, value),
    });
    const messages = [
      await written(unknown, ended(key, "unknown")),
      await written(newer, { ...ended(key, "newer"), mood: "glad" }),
    ];
    await (await other.producer()).send({ topic, messages });
    await until(() => expect(reader.batches.at(-1)?.records[0]?.event).toEqual(ended(key, "newer")));
    expect(reader.refused()).toEqual([]);
  });

  test.each([503, 404, 401, 200])(
    "wait while the registry answers %i, and are not refused",
    async (outage) => {
      let failing: number | null = null;
      const registry = await registryProxy(() => failing);
      const { log, other, key, record, reader, topic, warnings } = await given({ registry });
      const newer = schemaOf("RunEnded", { name: `field${outage}`, type: "int", default: 0 });
      const value = framed((await other.register(newer)).id, newer, ended(key, "theirs"));
      failing = outage;
      await log.publish([ended(key, "ours")]);
      await until(() => expect(reader.texts()).toEqual(["ours"]));
      await (await other.producer()).send({ topic, messages: [{ ...record(""), value }] });
      await until(() => expect(warnings.join()).toContain("trying again"));
      failing = null;
      await until(() => expect(reader.texts()).toEqual(["ours", "theirs"]));
      expect(reader.refused()).toEqual([]);
    },
  );

  test.each([404, 200])("are not refused when the registry answers %i only once", async (outage) => {
    const failures: number[] = [];
    const registry = await registryProxy(() => failures.pop() ?? null);
    const { other, key, record, reader, topic } = await given({ registry });
    const newer = schemaOf("RunEnded", { name: `once${outage}`, type: "int", default: 0 });
    const value = framed((await other.register(newer)).id, newer, ended(key, "theirs"));
    failures.push(outage);
    await (await other.producer()).send({ topic, messages: [{ ...record(""), value }] });
    await until(() => expect([...reader.texts(), ...reader.refused()]).toHaveLength(1));
    expect([reader.texts(), failures]).toEqual([["theirs"], []]);
  });

  test("stay unseen when their transactions interleave and abort", async () => {
    const { log, other, key, record, topic } = await given();
    const [start = 0] = await log.ends("agent.steps");
    const begin = async (id: string) => {
      const transaction = await (await other.producer(id)).transaction();
      await transaction.send({ topic, messages: [record(id)] });
      return transaction;
    };
    const [a, b, c] = [await begin("A"), await begin("B"), await begin("C")];
    await b.send({ topic, messages: [{ ...record("B"), key: Buffer.alloc(4) }, record("B")] });
    await a.send({ topic, messages: [record("A")] });
    await b.abort();
    await c.commit();
    await a.abort();
    await log.publish([ended(key, "after")]);
    for (const skipped of [0, 2]) {
      const reader = await read(log, "agent.steps", {
        from: async (_, partition) => (partition ? 0 : start + skipped),
      });
      expect(await reader.caughtUp()).toEqual(["C", "after"]);
      expect(reader.refused().filter(({ reason }) => !reason.includes("murmur2"))).toEqual([]);
    }
  });

  test.each(["gzip", "snappy", "lz4", "zstd"])(
    "are read when the broker stores them as %s",
    async (value) => {
      const { log, other, key, reader, topic } = await given();
      const configEntries = [{ name: "compression.type", value }];
      await (await other.admin()).alterConfigs({
        validateOnly: false,
        resources: [{ type: TOPIC, name: topic, configEntries }],
      });
      // Opening takes a few requests, by which time the broker has applied the change.
      await openKafka(options);
      const texts = ["short", "long ".repeat(100_000)];
      await log.publish(texts.map((text) => ended(key, text)));
      await until(() => expect(reader.texts().map((text) => text?.length)).toEqual([5, 500_000]));
    },
  );

  test("are read from the oldest that is left, with a warning, once Kafka has deleted some", async () => {
    const { log, other, key, topic, warnings } = await given();
    await log.publish([ended(key, "gone"), ended(key, "kept")]);
    const [end = 0] = await log.ends("agent.steps");
    const admin = await other.admin();
    await admin.fetchTopicOffsets(topic);
    await admin.deleteTopicRecords({
      topic,
      partitions: [{ partition: 0, offset: `${end - 1}` }],
    });
    expect(await (await read(log, "agent.steps")).caughtUp()).toEqual(["kept"]);
    expect(warnings.join()).toContain(`deleted offsets 0 to ${end - 2}`);
  });
});

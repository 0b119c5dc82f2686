import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { batchOf, COMPRESSIONS, type Compression, zstdFrame } from "../testing/batches.ts";
import { expand, MAX_EXPANDED_BYTES, TooLarge } from "./compression.ts";
import { readFetchResponse } from "./internals/fetch-bytes.ts";
import { batchesIn, MAX_BATCH_RECORDS, recordsOf } from "./record-batches.ts";

const ALL = Object.keys(COMPRESSIONS) as Compression[];
const messages = [
  { key: Buffer.from("run"), value: Buffer.from("long ".repeat(30_000)), headers: { trace: "1" } },
  { key: null, value: Buffer.of() },
  { key: Buffer.of(), value: null },
];
const read = async (bytes: Buffer) =>
  (await Promise.all(batchesIn(bytes).map(recordsOf))).flatMap(({ records }) => records);
const inHex = ({ key, value }) => [key?.toString("hex"), value?.toString("hex")];

test.each(ALL)("reads batches in %s, and leaves one that the fetch has cut short", async (compression) => {
  const batches = await Promise.all([7, 10, 13].map((offset) => batchOf(offset, messages, compression)));
  const records = await read(Buffer.concat(batches).subarray(0, -1));
  expect(records.map(({ offset }) => offset)).toEqual([7, 8, 9, 10, 11, 12]);
  expect(records.map(inHex)).toEqual([...messages, ...messages].map(inHex));
});

test.each(["gzip", "snappy", "framed snappy", "lz4", "zstd"] as const)(
  "%s expands to the limit, and not a byte further",
  async (compression) => {
    const [codec, compress] = COMPRESSIONS[compression];
    const zeros = Buffer.alloc(MAX_EXPANDED_BYTES + 1);
    expect((await expand(codec, await compress(zeros.subarray(1)))).length).toBe(MAX_EXPANDED_BYTES);
    await expect(expand(codec, await compress(zeros))).rejects.toThrow(TooLarge);
  },
);

test("takes no memory for a size or a window that is only claimed", async () => {
  await expect(expand(2, Buffer.of(0xff, 0xff, 0xff, 0xff, 0x07, 0))).rejects.toThrow(TooLarge);
  await expect(expand(4, zstdFrame(Buffer.alloc(100), 30))).rejects.toThrow("window is over 128 MB");
});

test.each(ALL)(
  "a damaged batch in %s becomes one flawed record, and the next is read",
  async (compression) => {
    const damaged = (await batchOf(7, messages, compression)).subarray(0, -9);
    damaged.writeInt32BE(damaged.length - 12, 8);
    const [flawed, ...rest] = await read(Buffer.concat([damaged, await batchOf(10, messages, compression)]));
    expect(flawed).toMatchObject({
      offset: 9,
      flaw: expect.stringContaining("offsets 7 to 9 cannot be read"),
    });
    expect(flawed?.value?.equals(damaged)).toBe(true);
    expect(rest.map(inHex)).toEqual(messages.map(inHex));
  },
);

test.each([
  ["has over 250,000 records", (batch: Buffer) => batch.writeInt32BE(MAX_BATCH_RECORDS + 1, 57)],
  ["number 7, is unknown", (batch: Buffer) => batch.writeInt16BE(7, 21)],
  ["offset is outside the batch", (batch: Buffer) => batch.writeInt32BE(0, 23)],
  ["before Kafka 0.11", (batch: Buffer) => batch.writeInt8(1, 16)],
])("says of a batch: %s", async (words, change) => {
  const batch = await batchOf(0, messages, "gzip");
  change(batch);
  expect(await read(batch)).toMatchObject([{ flaw: expect.stringContaining(words) }]);
});

test.each([4, 5, 6, 7, 8, 9, 10, 11])(
  "reads version %i of a fetch response as kafkajs does",
  async (version) => {
    const inside = (path: string) => createRequire(import.meta.url)(`kafkajs/src/protocol/${path}`);
    const response = new (inside("encoder"))().writeInt32(25);
    if (version >= 7) response.writeInt16(0).writeInt32(0);
    response
      .writeInt32(1)
      .writeString("steps")
      .writeInt32(1)
      .writeInt32(3)
      .writeInt16(0)
      .writeInt64(9)
      .writeInt64(9);
    if (version >= 5) response.writeInt64(0);
    response.writeInt32(1).writeInt64(77).writeInt64(5);
    if (version >= 11) response.writeInt32(-1);
    const { buffer } = response.writeBytes(await batchOf(6, messages, "none"));

    const theirs = await inside(`requests/fetch/v${version}/response`).decode(buffer);
    const ours = readFetchResponse(buffer, version);
    const {
      partition,
      errorCode,
      abortedTransactions,
      messages: decoded,
    } = theirs.responses[0].partitions[0];
    const fetched = ours.responses[0]?.partitions[0];
    expect(fetched).toMatchObject({ topic: "steps", partition, errorCode, abortedTransactions });
    expect((await read(fetched?.records as Buffer)).map(inHex)).toEqual(decoded.map(inHex));
    expect(ours.throttleTime + ours.clientSideThrottleTime).toBe(25);
  },
);

import assert from "node:assert/strict";
import fc from "fast-check";
import { MAX_EXPANDED_BYTES } from "../../packages/log/src/kafka/compression.ts";
import { batchesIn, recordsOf } from "../../packages/log/src/kafka/record-batches.ts";
import { batchOf, COMPRESSIONS, type Compression } from "../../packages/log/src/testing/batches.ts";
import { byteChanges, damaged, text } from "./inputs.ts";

const HEADER_BYTES = 61;
const field = fc.option(fc.tuple(text, fc.nat(200)).map(([said, times]) => Buffer.from(said.repeat(times))));
const messages = fc.array(fc.record({ key: field, value: field }), { minLength: 1, maxLength: 5 });

/** What kafkajs writes is read back. A batch that is damaged behind its header never throws or expands past the limit. */
export const batches = fc.asyncProperty(
  messages,
  fc.constantFrom(...Object.keys(COMPRESSIONS)),
  byteChanges,
  async (sent, compression, list) => {
    const bytes = await batchOf(40, sent, compression as Compression);
    const { records } = await recordsOf(batchesIn(bytes)[0]);
    assert.deepEqual(
      records,
      sent.map((message, index) => ({ offset: 40 + index, ...message })),
    );

    const bad = Buffer.concat([bytes.subarray(0, HEADER_BYTES), damaged(bytes.subarray(HEADER_BYTES), list)]);
    bad.writeInt32BE(bad.length - 12, 8);
    const opened = await recordsOf(batchesIn(bad)[0]);
    assert.ok(opened.bytes <= MAX_EXPANDED_BYTES);
    assert.equal(opened.records.length, opened.records[0].flaw ? 1 : sent.length);
    assert.ok(opened.records.every(({ offset }) => offset >= 40 && offset < 40 + sent.length));
  },
);

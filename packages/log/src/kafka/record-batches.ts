// Kafka's record batches, in format 2: https://kafka.apache.org/documentation/#recordbatch
import { messageOf } from "@onbook/service";
import type { Stored } from "../records.ts";
import { ByteReader } from "./byte-reader.ts";
import { expand, MAX_EXPANDED_BYTES, TooLarge } from "./compression.ts";

/** A record can take 7 bytes in a batch, and takes over 100 in memory. */
export const MAX_BATCH_RECORDS = 250_000;
/** Where the fields of a batch's header stand. */
const AT = {
  length: 8,
  format: 16,
  attributes: 21,
  lastOffsetDelta: 23,
  producerId: 43,
  count: 57,
  records: 61,
};
const [CODEC_BITS, TRANSACTIONAL_BIT, CONTROL_BIT] = [0x07, 0x10, 0x20];
const FORMAT = 2;

/** A batch of which only the header has been read. */
export interface RecordBatch {
  lastOffset: number;
  producerId: string;
  inTransaction: boolean;
  /** For the marker that ends a transaction, its key, which tells a commit from an abort. Otherwise null. */
  controlKey: Buffer | null;
  bytes: Buffer;
}

/** The whole batches in what a broker has sent for one partition. */
export function batchesIn(fetched: Buffer): RecordBatch[] {
  const batches: RecordBatch[] = [];
  for (let start = 0; start + AT.format < fetched.length; ) {
    const end = start + AT.length + 4 + fetched.readUInt32BE(start + AT.length);
    if (end > fetched.length) break;
    batches.push(headerOf(fetched.subarray(start, end)));
    start = end;
  }
  return batches;
}

function headerOf(bytes: Buffer): RecordBatch {
  const offset = Number(bytes.readBigInt64BE());
  // In the formats before Kafka 0.11, the offset is that of the last record.
  if (bytes[AT.format] !== FORMAT)
    return { lastOffset: offset, producerId: "-1", inTransaction: false, controlKey: null, bytes };
  const attributes = bytes.readInt16BE(AT.attributes);
  return {
    lastOffset: offset + bytes.readInt32BE(AT.lastOffsetDelta),
    producerId: `${bytes.readBigInt64BE(AT.producerId)}`,
    inTransaction: (attributes & TRANSACTIONAL_BIT) !== 0,
    controlKey:
      attributes & CONTROL_BIT
        ? (readRecords(bytes, bytes.subarray(AT.records))[0]?.key ?? Buffer.of())
        : null,
    bytes,
  };
}

/**
 * The records of a batch, and the size that it expanded to. A batch that is damaged or past a limit becomes one flawed
 * record that holds its bytes, so that it is kept as a dead letter and the partition moves on.
 */
export async function recordsOf(batch: RecordBatch): Promise<{ records: Stored[]; bytes: number }> {
  const { bytes, lastOffset } = batch;
  try {
    if (bytes[AT.format] !== FORMAT) throw new Error("it is in a format from before Kafka 0.11");
    if (bytes.readInt32BE(AT.count) > MAX_BATCH_RECORDS)
      throw new TooLarge(`it has over ${MAX_BATCH_RECORDS.toLocaleString("en-US")} records`);
    const expanded = await expand(bytes.readInt16BE(AT.attributes) & CODEC_BITS, bytes.subarray(AT.records));
    return { records: readRecords(bytes, expanded), bytes: expanded.length };
  } catch (error) {
    const advice = error instanceof TooLarge ? "; lower its producer's batch.size" : "";
    const flaw = `the batch at offsets ${bytes.readBigInt64BE()} to ${lastOffset} cannot be read: ${messageOf(error)}${advice}`;
    // It has the last offset, so that a reader that has got past it never meets it again.
    return { records: [{ offset: lastOffset, key: null, value: bytes, flaw }], bytes: MAX_EXPANDED_BYTES };
  }
}

function readRecords(header: Buffer, expanded: Buffer): Stored[] {
  const firstOffset = Number(header.readBigInt64BE());
  const lastDelta = header.readInt32BE(AT.lastOffsetDelta);
  const reader = new ByteReader(expanded);
  const records: Stored[] = [];
  for (let left = header.readInt32BE(AT.count); left > 0; left--) {
    const record = new ByteReader(reader.take(reader.varint()));
    // Its attributes and its time. The headers, which follow the value, are not read either.
    record.byte();
    record.varint();
    const delta = record.varint();
    // A wrong offset would make a reader skip the records that follow, or read old ones again.
    if (delta < 0 || delta > lastDelta) throw new Error("a record's offset is outside the batch");
    records.push({ offset: firstOffset + delta, key: record.varBytes(), value: record.varBytes() });
  }
  return records;
}

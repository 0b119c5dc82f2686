import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
// @ts-expect-error It ships no types.
import snappy from "kafkajs-snappy";
import { compressFrame } from "lz4-napi";

const inside = (path: string) => createRequire(import.meta.url)(`kafkajs/src/protocol/${path}`);
const [Record, { RecordBatch }] = [inside("recordBatch/record/v0"), inside("recordBatch/v0")];
const ZSTD_BLOCK = 128 * 1024;

/** A zstd frame with a 2 MB window. A block of one repeated byte takes four bytes, and the others are stored plain. */
export function zstdFrame(bytes: Buffer, windowLog = 21): Buffer {
  const pieces: Uint8Array[] = [Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3)];
  for (let start = 0; start === 0 || start < bytes.length; start += ZSTD_BLOCK) {
    const block = bytes.subarray(start, start + ZSTD_BLOCK);
    const isRun = block.length > 1 && block.subarray(1).equals(block.subarray(0, -1));
    const header = Buffer.alloc(3);
    header.writeUIntLE(
      (block.length << 3) | (isRun ? 2 : 0) | Number(start + ZSTD_BLOCK >= bytes.length),
      0,
      3,
    );
    pieces.push(header, isRun ? block.subarray(0, 1) : block);
  }
  return Buffer.concat(pieces);
}

async function xerialFrame(bytes: Buffer): Promise<Buffer> {
  const pieces = [Buffer.from("\x82SNAPPY\0\0\0\0\x01\0\0\0\x01", "latin1")];
  for (let start = 0; start < bytes.length; start += 32_768) {
    const block = await snappy().compress({ buffer: bytes.subarray(start, start + 32_768) });
    const length = Buffer.alloc(4);
    length.writeUInt32BE(block.length);
    pieces.push(length, block);
  }
  return Buffer.concat(pieces);
}

export const COMPRESSIONS = {
  none: [0, (bytes) => bytes],
  gzip: [1, (bytes) => gzipSync(bytes, { level: 1 })],
  snappy: [2, (buffer) => snappy().compress({ buffer })],
  "framed snappy": [2, xerialFrame],
  lz4: [3, (bytes) => compressFrame(bytes)],
  "lz4 with checksums": [3, (bytes) => compressFrame(bytes, { contentChecksum: true, blockChecksums: true })],
  zstd: [4, (bytes) => zstdFrame(bytes)],
} satisfies Record<string, [codec: number, compress: (bytes: Buffer) => Buffer | Promise<Buffer>]>;
export type Compression = keyof typeof COMPRESSIONS;

/** A record batch as kafkajs's producer writes it, then compressed. Its checksum, which only brokers read, is stale. */
export async function batchOf(
  firstOffset: number,
  messages: { key: Buffer | null; value: Buffer | null; headers?: object }[],
  compression: Compression,
): Promise<Buffer> {
  const records = messages.map((message, offsetDelta) => Record({ ...message, offsetDelta }));
  const plain: Buffer = (await RecordBatch({ firstOffset, lastOffsetDelta: messages.length - 1, records }))
    .buffer;
  const [codec, compress] = COMPRESSIONS[compression];
  const batch = Buffer.concat([plain.subarray(0, 61), await compress(plain.subarray(61))]);
  batch.writeInt32BE(batch.length - 12, 8);
  batch.writeInt16BE(codec, 21);
  return batch;
}

import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { timeSlices, ZstdDecoder } from "@onbook/service";
// @ts-expect-error It ships no types.
import snappyCodec from "kafkajs-snappy";
import { decompressFrame } from "lz4-napi";
import { ByteReader } from "./byte-reader.ts";

/** Producers close a batch at 1 MB or less by default, counted before compression. */
export const MAX_EXPANDED_BYTES = 32 * 2 ** 20;
const XERIAL_MAGIC = Buffer.from("\x82SNAPPY\0", "latin1");
const XERIAL_HEADER_BYTES = 16;
const LZ4_MAGIC = 0x184d2204;

export class TooLarge extends Error {
  constructor(message = `it expands to over ${MAX_EXPANDED_BYTES / 2 ** 20} MB`) {
    super(message);
  }
}

/** By the number in a batch's attributes. Onbook itself writes uncompressed. */
const CODECS = [async (bytes: Buffer): Promise<Buffer> => bytes, gzip, snappy, lz4, zstd];

/** Rejects for damaged data, and with `TooLarge` before it has taken more memory than the limit. */
export async function expand(codec: number, bytes: Buffer): Promise<Buffer> {
  const decompress = CODECS[codec];
  if (!decompress) throw new Error(`its compression, number ${codec}, is unknown`);
  return decompress(bytes);
}

function gzip(bytes: Buffer): Promise<Buffer> {
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_EXPANDED_BYTES }).catch((error) => {
    throw error.code === "ERR_BUFFER_TOO_LARGE" ? new TooLarge() : error;
  });
}

/** Java's producer frames many blocks, and librdkafka writes a bare one. Each starts with the size that it expands to. */
async function snappy(bytes: Buffer): Promise<Buffer> {
  const blocks: Buffer[] = [];
  if (bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) {
    const reader = new ByteReader(bytes.subarray(XERIAL_HEADER_BYTES));
    while (reader.remaining > 0) blocks.push(reader.take(reader.int32()));
  } else blocks.push(bytes);
  // The library would take such a block for a frame, and expand the blocks in it whatever their sizes.
  if (blocks.some((block) => block.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)))
    throw new Error("it has one snappy frame inside another");
  const size = blocks.reduce((sum, block) => sum + new ByteReader(block).unsignedVarint(), 0);
  if (size > MAX_EXPANDED_BYTES) throw new TooLarge();
  const [pause, pieces] = [timeSlices(), [] as Buffer[]];
  for (const block of blocks) {
    pieces.push(await snappyCodec().decompress(block));
    await pause();
  }
  return Buffer.concat(pieces);
}

/** The library takes no limit, so the frame is measured first: https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md */
function lz4(bytes: Buffer): Promise<Buffer> {
  const reader = new ByteReader(bytes);
  const word = (): number => reader.take(4).readUInt32LE();
  if (word() !== LZ4_MAGIC) throw new Error("it is not an LZ4 frame");
  const flags = reader.byte();
  const has = (bit: number, length: number): number => (flags & bit ? length : 0);
  // The block size and the header's checksum, with the content's size and a dictionary's id between them.
  reader.take(2 + has(0x08, 8) + has(0x01, 4));
  let size = 0;
  for (let header = word(); header !== 0; header = word()) {
    const block = reader.take(header & 0x7fffffff);
    const isStoredPlain = header >>> 31 === 1;
    size += isStoredPlain ? block.length : lz4BlockSize(block);
    if (size > MAX_EXPANDED_BYTES) throw new TooLarge();
    // The block's checksum.
    reader.take(has(0x10, 4));
  }
  // The content's checksum. Nothing after it has been measured.
  reader.take(has(0x04, 4));
  return decompressFrame(bytes.subarray(0, bytes.length - reader.remaining));
}

/** A block is a list of sequences. Each has literal bytes, and all but the last then repeat at least 4 earlier ones. */
function lz4BlockSize(block: Buffer): number {
  const reader = new ByteReader(block);
  const lengthFrom = (fourBits: number): number => {
    let length = fourBits;
    for (let more = fourBits === 15 ? 255 : 0; more === 255; length += more) more = reader.byte();
    return length;
  };
  let size = 0;
  while (reader.remaining > 0) {
    const token = reader.byte();
    size += reader.take(lengthFrom(token >> 4)).length;
    if (reader.remaining === 0) break;
    // How far back the repeat starts.
    reader.int16();
    size += 4 + lengthFrom(token & 15);
  }
  return size;
}

async function zstd(bytes: Buffer): Promise<Buffer> {
  const [decoder, pause, pieces] = [new ZstdDecoder(), timeSlices(), [] as Buffer[]];
  let spent = 0;
  for (const blocks of [decoder.read(bytes), decoder.end()]) {
    for (const block of blocks) {
      spent += block.cost;
      if (spent > MAX_EXPANDED_BYTES) throw new TooLarge();
      pieces.push(block.bytes);
      await pause();
    }
  }
  return Buffer.concat(pieces);
}

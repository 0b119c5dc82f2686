import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { OnbookError, type ZstdBlock, ZstdDecoder, ZstdWindowError } from "@onbook/service";
import { OtherFormat } from "./other-formats.ts";

/** A compressed file may expand to this many bytes, or to `MAX_RATIO` times its size if that is more. */
const ALWAYS_ALLOWED = 256 * 2 ** 20;
const MAX_RATIO = 200;

/** By how they begin, in hexadecimal. */
const OTHER_CONTAINERS: [start: RegExp, name: string][] = [
  [/^fd377a585a00/, "an xz file"],
  [/^425a683\d3141/, "a bzip2 file"],
  [/^04224d18/, "an LZ4 file"],
  [/^504b0304/, "a zip archive"],
];

/** Compressed data that is damaged, or past a limit. */
export class BadCompression extends OnbookError {}

/** The bytes of a file of `size` bytes that begins with `head`, decompressed if it is gzip or zstd. */
export function decompressed(raw: Readable, head: Buffer, size: number): AsyncIterable<Buffer> {
  const start = head.toString("hex");
  const other = OTHER_CONTAINERS.find(([pattern]) => pattern.test(start));
  if (other) throw new OtherFormat(other[1], "Unpack it first; gzip and zstd are read as they are.");

  let allowance = Math.max(ALWAYS_ALLOWED, size * MAX_RATIO);
  const spend = (bytes: number): void => {
    allowance -= bytes;
    if (allowance >= 0) return;
    throw new BadCompression(
      `it expands to over 256 MB and over ${MAX_RATIO} times its size. If that is right, decompress it first.`,
    );
  };
  if (start.startsWith("1f8b")) return gunzip(raw, spend);
  // A zstd file may open with a skippable frame, as those of pzstd do.
  return /^(?:28b52ffd|5.2a4d18)/.test(start) ? unzstd(raw, spend) : raw;
}

async function* gunzip(raw: Readable, spend: (bytes: number) => void): AsyncGenerator<Buffer> {
  // A fault in either stream reaches the loop through the last.
  for await (const chunk of pipeline(raw, createGunzip(), () => {})) {
    spend(chunk.length);
    yield chunk;
  }
}

async function* unzstd(raw: Readable, spend: (bytes: number) => void): AsyncGenerator<Buffer> {
  function* counted(blocks: Iterable<ZstdBlock>, fault: string): Generator<Buffer> {
    try {
      for (const { bytes, cost } of blocks) {
        spend(cost);
        yield bytes;
      }
    } catch (error) {
      if (error instanceof BadCompression) throw error;
      throw new BadCompression(
        error instanceof ZstdWindowError ? `${error.message}. Decompress it first.` : fault,
      );
    }
  }
  const zstd = new ZstdDecoder();
  for await (const chunk of raw) yield* counted(zstd.read(chunk), "the zstd data is damaged.");
  yield* counted(zstd.end(), "the zstd data ends too early.");
}

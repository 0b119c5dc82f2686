import { finished } from "node:stream/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { timeSlices, type ZstdBlock, ZstdDecoder } from "@onbook/service";
import { MB } from "../settings.ts";

/** The most that HTTP's zstd may use (RFC 9659). */
export const MAX_HTTP_ZSTD_WINDOW = 8 * MB;

/** `cost` is as for a `ZstdBlock`. If this returns a promise, nothing more is decoded until that has resolved. */
type Take = (piece: Uint8Array, cost: number) => Promise<void> | void;

/** Hands each decoded piece on before `write` resolves, unless `take` makes it wait. Both methods reject on damaged data, or if `take` throws. */
export interface Decoder {
  write(chunk: Buffer): Promise<void> | void;
  end(): Promise<void> | void;
}

/** Throws for a `content-encoding` that it does not know. */
export function decoder(encoding: string | undefined, take: Take): Decoder {
  const name = encoding?.toLowerCase() || "identity";
  if (name === "identity") return { write: (chunk) => take(chunk, chunk.length), end: () => {} };
  if (name === "zstd") return zstdDecoder(take);
  if (!["br", "gzip", "x-gzip", "deflate"].includes(name)) throw new Error("unknown content-encoding");

  const zlib = name === "br" ? createBrotliDecompress() : createUnzip();
  zlib.on("data", (piece: Buffer) => {
    try {
      const taken = take(piece, piece.length);
      if (!taken) return;
      zlib.pause();
      taken.then(
        () => zlib.resume(),
        (error) => zlib.destroy(error),
      );
    } catch (error) {
      zlib.destroy(error as Error);
    }
  });
  const done = finished(zlib);
  // After an error, zlib never calls back the write that caused it.
  let fail: (error: unknown) => void = () => {};
  done.catch((error) => fail(error));
  return {
    write: (chunk) =>
      new Promise((resolve, reject) => {
        fail = reject;
        zlib.write(chunk, (error) => (error ? reject(error) : resolve()));
      }),
    end(): Promise<void> {
      zlib.end();
      return done;
    },
  };
}

function zstdDecoder(take: Take): Decoder {
  const zstd = new ZstdDecoder(MAX_HTTP_ZSTD_WINDOW);
  const handOn = async (blocks: Iterable<ZstdBlock>): Promise<void> => {
    const pause = timeSlices();
    for (const { bytes, cost } of blocks) {
      await take(bytes, cost);
      await pause();
    }
  };
  return { write: (chunk) => handOn(zstd.read(chunk)), end: () => handOn(zstd.end()) };
}

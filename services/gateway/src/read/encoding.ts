import { finished } from "node:stream/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { Decompress } from "fzstd";

/** Hands each decoded piece on before `write` resolves. Both methods reject on damaged data, or if `take` throws. */
export interface Decoder {
  write(chunk: Buffer): Promise<void> | void;
  end(): Promise<void> | void;
}

/** Throws for a `content-encoding` that it does not know. */
export function decoder(encoding: string | undefined, take: (piece: Uint8Array) => void): Decoder {
  const name = encoding?.toLowerCase() || "identity";
  if (name === "identity") return { write: take, end: () => {} };
  if (name === "zstd") {
    const zstd = new Decompress((piece) => take(piece.slice()));
    return { write: (chunk) => zstd.push(chunk), end: () => zstd.push(new Uint8Array(), true) };
  }
  if (!["br", "gzip", "x-gzip", "deflate"].includes(name)) throw new Error("unknown content-encoding");

  const zlib = name === "br" ? createBrotliDecompress() : createUnzip();
  zlib.on("data", (piece: Buffer) => {
    try {
      take(piece);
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

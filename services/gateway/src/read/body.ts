import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import { timeSlices } from "@onbook/service";
import { HttpError } from "../http-error.ts";
import { type BodyLease, noRoom } from "../load/body-memory.ts";
import { MB } from "../settings.ts";
import { decoder } from "./encoding.ts";

/**
 * A body of a known length is not read until there is memory for it. Rejects as soon as a body is known to be too
 * large. The rest is read and discarded, so the client sees the error.
 */
export function readBody(
  request: Readable & { headers: IncomingHttpHeaders },
  limitMb: number,
  lease: BodyLease,
): Promise<Buffer> {
  const length = Number(request.headers["content-length"] ?? 0);
  if (length > limitMb * MB) return Promise.reject(tooLarge(limitMb));
  const read = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      if (request.destroyed) throw request.errored ?? new Error("the client hung up");
      let chunks: Buffer[] | null = [];
      let size = 0;
      request.on("data", (chunk: Buffer) => {
        if (!chunks) return;
        size += chunk.length;
        if (size <= limitMb * MB && (size <= length || lease.take(chunk.length)))
          return void chunks.push(chunk);
        chunks = null;
        reject(size > limitMb * MB ? tooLarge(limitMb) : noRoom());
      });
      request.on("end", () => chunks && resolve(joined(chunks.splice(0), size)));
      request.on("error", reject);
    });
  if (lease.take(length)) return read();
  // Nothing has been read, so an end can only be the client's hanging up.
  request.once("close", lease.release);
  return lease.waitFor(length).then(() => {
    request.off("close", lease.release);
    return read();
  });
}

/** If the decoded body has no room, it is only measured, and decoded again once it has. */
export async function decodeBody(
  body: Buffer,
  encoding: string | undefined,
  limitMb: number,
  lease?: BodyLease,
): Promise<Buffer> {
  if (!encoding) return body;
  const pieces: Uint8Array[] = [];
  let [size, spent, hasRoom] = [0, 0, true];
  const decoding = decoder(encoding, (piece, cost) => {
    size += piece.length;
    spent += cost;
    if (size > limitMb * MB) throw tooLarge(limitMb);
    if (spent > 2 * limitMb * MB) throw new Error("it has too many zstd blocks");
    if (!hasRoom) return;
    if (!lease || lease.take(piece.length)) return void pieces.push(piece);
    // Requests that each kept a part while they waited could all wait for each other.
    lease.giveBack(size - piece.length);
    pieces.length = 0;
    hasRoom = false;
  });
  await decoding.write(body);
  await decoding.end();
  if (hasRoom) return joined(pieces, size);
  await lease?.waitFor(size);
  return decodeBody(body, encoding, limitMb);
}

function joined(pieces: Uint8Array[], size: number): Buffer | Promise<Buffer> {
  return size > MB ? joinInSlices(pieces) : Buffer.concat(pieces, size);
}

/** A new buffer, with memory of its own. Filling 50 MB takes long enough for other callers to notice. */
export async function joinInSlices(pieces: readonly Uint8Array[]): Promise<Buffer> {
  const whole = Buffer.allocUnsafeSlow(pieces.reduce((size, piece) => size + piece.length, 0));
  const pause = timeSlices();
  let filled = 0;
  for (const piece of pieces) {
    for (let start = 0; start < piece.length; start += MB) {
      whole.set(piece.subarray(start, start + MB), filled + start);
      await pause();
    }
    filled += piece.length;
  }
  return whole;
}

function tooLarge(limitMb: number): HttpError {
  return new HttpError(
    413,
    `The request is larger than ${limitMb} MB, the limit of this Onbook gateway (--max-body-mb).`,
  );
}

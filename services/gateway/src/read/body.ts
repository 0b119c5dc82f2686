import type { IncomingMessage } from "node:http";
import { HttpError } from "../http-error.ts";
import { MB } from "../settings.ts";
import { decoder } from "./encoding.ts";

/** Rejects as soon as the body is known to be too large. The rest is read and discarded, so the client sees the 413. */
export function readBody(request: IncomingMessage, limitMb: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > limitMb * MB) throw tooLarge(limitMb);
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limitMb * MB) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) reject(tooLarge(limitMb));
    });
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    request.on("error", reject);
  });
}

export async function decodeBody(
  body: Buffer,
  encoding: string | undefined,
  limitMb: number,
): Promise<Buffer> {
  if (!encoding) return body;
  const pieces: Uint8Array[] = [];
  let size = 0;
  const decoding = decoder(encoding, (piece) => {
    size += piece.length;
    if (size > limitMb * MB) throw tooLarge(limitMb);
    pieces.push(piece);
  });
  await decoding.write(body);
  await decoding.end();
  return Buffer.concat(pieces);
}

function tooLarge(limitMb: number): HttpError {
  return new HttpError(
    413,
    `The request is larger than ${limitMb} MB, the limit of this Onbook gateway (--max-body-mb).`,
  );
}

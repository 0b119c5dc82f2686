import type { IncomingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { decodeBody } from "./body.ts";
import type { Rewrite } from "./insert.ts";
import type { Attempt } from "./observer.ts";

export interface Answer {
  statusCode: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** A new reminder may be the cause: it can overflow the context, or break a chat template's order of roles. */
const REJECTIONS = [400, 413, 422];
const BROKEN_SIGNATURE = /signature\W+in\W+thinking/i;
const ERROR_MB = 1;

/** Sends a call, and sends it again in another form if the provider's refusal may be Onbook's doing. */
export async function sendWithResends(
  attempt: Attempt | null,
  send: (rewrite: Rewrite | null) => Promise<Answer>,
): Promise<Answer> {
  let answer = await send(attempt?.rewrite ?? null);
  if (attempt && answer.statusCode === 400) {
    const bytes = await buffer(answer.body);
    const error = await decodeBody(bytes, answer.headers["content-encoding"], ERROR_MB).catch(() => "");
    const loosened = BROKEN_SIGNATURE.test(error.toString()) && (await attempt.loosen());
    answer = loosened ? await send(loosened) : { ...answer, body: Readable.from([bytes]) };
  }
  if (!attempt?.withdraw || !REJECTIONS.includes(answer.statusCode)) return answer;
  await buffer(answer.body);
  return send(attempt.withdraw());
}

import type { ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { chat } from "../adapters/chat/index.ts";
import { serverSentEvent } from "../adapters/server-sent-events.ts";
import { gatedReply } from "../lessons/gated-reply.ts";
import { ProviderReply } from "../relay/provider-reply.ts";
import { MB } from "../settings.ts";
import { BodyMemory } from "./body-memory.ts";
import { ReplyLease } from "./reply-lease.ts";

/** Each is 16 KB, so 256 of them are 4 MB. */
const filler = "x".repeat(16 * 1024);
const word = serverSentEvent({ filler, choices: [{ delta: { content: "a" } }] });
const longText = serverSentEvent({ choices: [{ delta: { content: filler } }] });

function replyOf(chunk: string, maxInFlightMb: number): { memory: BodyMemory; reply: ProviderReply } {
  const memory = new BodyMemory({ maxInFlightMb, maxBodyMb: 0 });
  const body = Readable.from(Array(256).fill(Buffer.from(chunk)), { objectMode: false });
  const upstream = { statusCode: 200, headers: { "content-type": "text/event-stream" }, body };
  return { memory, reply: new ProviderReply(upstream, chat, new ReplyLease(memory.lease("a"))) };
}

test.each([
  ["little content", word, 0],
  ["much content", longText, 3],
  ["an event that never ends", `data: ${filler}`, 3],
])("a stream with %s is charged for what is kept, and once under a lesson", async (_, chunk, chargedMb) => {
  for (const isGated of [false, true]) {
    const { memory, reply } = replyOf(chunk, 64);
    const passed = !isGated
      ? reply
      : await gatedReply(reply, {
          adapter: chat,
          readWith: chat,
          provider: { name: "test", errorBody: () => ({}) },
          enforcer: () => null,
          status: 400,
          response: {} as ServerResponse,
          onRefusal: () => false,
        });
    for await (const bytes of passed.chunks()) await passed.reader?.read(bytes);
    expect([passed.reader?.understood, Math.round(memory.used / MB)]).toEqual([true, chargedMb]);
  }
});

test("a held stream is charged for its bytes, and is still read if they have no room", async () => {
  const roomy = replyOf(word, 64);
  expect([await roomy.reply.hold(), Math.round(roomy.memory.used / MB)]).toEqual([true, 3]);
  const { reply } = replyOf(word, 1);
  expect([await reply.hold(), reply.isTooLargeToHold, reply.reader?.understood]).toEqual([false, true, true]);
});

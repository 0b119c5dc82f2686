import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { makeEvent } from "@onbook/schemas";
import type { Reply } from "@onbook/transcripts";
import fc from "fast-check";
import { ReplyReader } from "../../services/gateway/src/relay/reply-reader.ts";
import type { Json } from "../support/provider/index.ts";
import { adapterOf, answerOf, apiName, hostOf, say } from "./apis.ts";
import { byteChanges, changed, changes, damaged, inPieces, place } from "./inputs.ts";
import { assertStorable } from "./storable.ts";

const cuts = fc.array(place, { maxLength: 12 });
const framed = (api: string, events: [string | null, Json][]): Buffer =>
  Buffer.concat(events.map(([name, data]) => Buffer.from(hostOf(api).frame(name, data ?? null))));

async function read(api: string, pieces: Buffer[], headers: Record<string, string> = {}): Promise<Reply> {
  const reader = new ReplyReader(adapterOf(api), 200, { "content-type": hostOf(api).streamType, ...headers });
  for (const piece of pieces) await reader.read(piece);
  adapterOf(api).providerCalls?.(reader.body());
  return reader.reply(null);
}

function assertRecordable({ text, reasoning, toolCalls, model, usage, stopReason, error }: Reply): void {
  const action = { text, reasoning, toolCalls, model, usage, stopReason, error };
  assertStorable(
    makeEvent("StepActed", { runId: "run", at: 0, stepId: "step", actionId: "action", ...action }),
  );
}

/** A stream says what the provider meant, and what the same reply says unstreamed, however it is cut or compressed. */
export const streams = fc.asyncProperty(
  apiName,
  say,
  cuts,
  fc.boolean(),
  async (api, said, places, isZipped) => {
    const { body, events } = answerOf(api, said);
    const bytes = isZipped ? gzipSync(framed(api, events)) : framed(api, events);
    const reply = await read(api, inPieces(bytes, places), isZipped ? { "content-encoding": "gzip" } : {});
    assert.deepEqual(
      [reply.error, reply.text, reply.toolCalls.map((call) => [call.name, JSON.parse(call.arguments)])],
      [null, said.text, said.toolCalls?.map((call) => [call.name, call.input])],
    );
    const whole = adapterOf(api).dialect.readReply(body);
    assert.deepEqual(
      [reply.reasoning, reply.signature, reply.usage],
      [whole.reasoning, whole.signature, whole.usage],
    );
  },
);

/** Whatever a server sends, the reply can be recorded, and reads the same in one piece as in many. */
export const damagedStreams = fc.asyncProperty(
  apiName,
  say,
  changes,
  fc.option(byteChanges, { freq: 2 }),
  cuts,
  async (api, said, list, bytesList, places) => {
    const { body, events } = answerOf(api, said);
    const data = changed(
      events.map(([, event]) => event),
      list,
    );
    const bytes = damaged(
      framed(
        api,
        data.map((event: Json, index: number) => [events[index]?.[0] ?? null, event]),
      ),
      bytesList ?? [],
    );
    const reply = await read(api, inPieces(bytes, places));
    assertRecordable(reply);
    const inOne = await read(api, [bytes]);
    assert.deepEqual([reply.text, reply.toolCalls], [inOne.text, inOne.toolCalls]);
    assertRecordable(await read(api, [Buffer.from(JSON.stringify(changed(body, list)))]));
  },
);

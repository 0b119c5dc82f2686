import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, createGzip, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import type { Json } from "../support/provider/index.ts";
import { Agent, APIS, PATHS, post, remindersIn, working } from "./agent.ts";
import { freshRun, openRig, provide, until } from "./rig.ts";

const rig = await openRig();
const HELLO = { model: "m", messages: [{ role: "user", content: "Hello" }] };
const SSE = { "content-type": "text/event-stream" };
const event = (data: Json) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const saying = (text: string) =>
  event({ type: "message_start", message: { id: "msg_1" } }) +
  event({ type: "content_block_start", index: 0, content_block: { type: "text", text } });
const STOP = event({ type: "message_stop" });

/** Unlike fetch, this decodes nothing and lets any header through. */
async function raw(url: string, headers: Record<string, string>, body?: Buffer | string) {
  const [response] = await once(
    request(url, { method: body ? "POST" : "GET", headers }).end(body),
    "response",
  );
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

/** One uncompressed block in a zstd frame (RFC 8878), as Node 20 has no compressor. */
function zstdFrame(content: Buffer) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58, 0, 0, 0]);
  head.writeUIntLE((content.length << 3) | 1, 6, 3);
  return Buffer.concat([head, content]);
}

describe("a request", () => {
  const ODD = `{ "safeguards":{"b":1.0,"2":12345678901234567890,"1":"\\u00e9"},\n"messages":[{"role":"user","content":"REMIND(x)"},{"role":"system","content":"late"}] }`;

  test("reaches the provider byte for byte, with its query, betas and unknown headers", async () => {
    const { gateway, provider } = await rig.given();
    const headers = {
      "anthropic-beta": "a,b",
      "x-unknown": "kept",
      authorization: "Bearer dummy",
    };
    await post(`${gateway.url}/v1/messages?beta=true`, ODD, { ...headers, "x-onbook-labels": "a=b" });
    const [seen] = provider.requests;
    expect(seen?.raw.toString()).toBe(ODD);
    expect(seen?.headers).not.toHaveProperty("x-onbook-labels");
    expect(seen).toMatchObject({
      url: "/v1/messages?beta=true",
      headers: { ...headers, host: new URL(provider.url).host },
    });
  });

  test("changes by its reminder alone, and a late system message stays in its place", async () => {
    const { gateway, provider } = await rig.given();
    await post(`${gateway.url}/v1/messages`, ODD, freshRun());
    const [seen] = provider.requests;
    const content = seen?.body.messages[0].content;
    expect(content).toEqual([
      { type: "text", text: "REMIND(x)" },
      { type: "text", text: expect.stringContaining("<onbook-memory>") },
    ]);
    expect(seen?.raw.toString()).toBe(ODD.replace('"REMIND(x)"', JSON.stringify(content)));
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
    ["zstd", zstdFrame],
  ])("may be compressed with %s, with a reminder or without", async (encoding, compress) => {
    const { gateway, provider } = await rig.given();
    const bodies = ["Hello", "REMIND(x)"].map((input) => compress(Buffer.from(JSON.stringify({ input }))));
    for (const body of bodies)
      await raw(`${gateway.url}/v1/responses`, { ...freshRun(), "content-encoding": encoding }, body);
    const [plain, reminded] = provider.requests;
    expect(plain).toMatchObject({ raw: bodies[0], headers: { "content-encoding": encoding } });
    expect(reminded?.headers["content-encoding"]).toBeUndefined();
    expect(remindersIn(reminded)).toEqual(["x"]);
  });

  test.each([
    ["not JSON", "{oops", {}],
    ["no history", '{"messages":7}', {}],
    ["an unknown encoding", "abc", { "content-encoding": "future" }],
    ["damaged gzip", "abc", { "content-encoding": "gzip" }],
    ["gzip cut short", gzipSync(JSON.stringify(HELLO)).subarray(0, 30), { "content-encoding": "gzip" }],
    [
      "nested too deep",
      `{"messages":[{"role":"assistant","content":[{"type":"tool_use","input":${"[".repeat(50_000)}${"]".repeat(50_000)}}]}]}`,
      {},
    ],
  ])("that is %s is forwarded untouched and counted", async (_, body, headers) => {
    const { gateway, provider } = await rig.given();
    await raw(`${gateway.url}/v1/messages`, headers, body);
    expect(provider.requests[0]?.raw.equals(Buffer.from(body))).toBe(true);
    expect(await gateway.metric('unparsed_bodies_total{side="request"}')).toBe(1);
  });

  test("past the limit gets a 413 in its provider's shape, however it is sent", async () => {
    const { gateway, provider } = await rig.given(undefined, { maxBodyMb: 1 });
    const big = JSON.stringify({ ...HELLO, padding: "x".repeat(2 ** 20) });
    const answers = [
      await raw(gateway.url + PATHS.messages, {}, big),
      await raw(gateway.url + PATHS.chat, { "transfer-encoding": "chunked" }, big),
      await raw(gateway.url + PATHS.responses, { "content-encoding": "gzip" }, gzipSync(big)),
    ];
    const message = expect.stringContaining("--max-body-mb");
    expect(answers.map(({ status, body }) => [status, JSON.parse(body.toString())])).toEqual([
      [413, { type: "error", error: { type: "request_too_large", message } }],
      ...Array(2).fill([
        413,
        { error: { type: "invalid_request_error", code: "request_too_large", param: null, message } },
      ]),
    ]);
    expect(provider.requests).toEqual([]);
  });

  test("on another path goes to the provider whose key it carries", async () => {
    const openai = await provide(() => (response) => response.end("openai"));
    const { gateway } = await rig.given(() => (response) => response.end("anthropic"), {
      openaiUpstream: `${openai.url}/api`,
    });
    const get = async (path: string, headers = {}) => (await fetch(gateway.url + path, { headers })).text();
    expect(await get("/v1/models", { "x-api-key": "dummy" })).toBe("anthropic");
    expect(await get("/api/hello")).toBe("anthropic");
    expect(await get("/v1/models?limit=1", { authorization: "Bearer dummy" })).toBe("openai");
    expect(openai.requests[0]?.url).toBe("/api/v1/models?limit=1");
    expect((await fetch(`${gateway.url}/api/hello`, { method: "HEAD" })).status).toBe(200);
  });

  test("for a WebSocket gets a 426", async () => {
    const { gateway } = await rig.given();
    expect(
      (await raw(`${gateway.url}/v1/responses`, { connection: "Upgrade", upgrade: "websocket" })).status,
    ).toBe(426);
  });
});

describe("a reply", () => {
  test("is relayed as it arrives, pings too, and a character split across chunks stays whole", async () => {
    const bytes = Buffer.from(`: ping\n\n${event({ type: "ping" })}${saying("né 🎭")}${STOP}`);
    const pieces = [8, bytes.indexOf("🎭") + 2, bytes.length].map((end, index, ends) =>
      bytes.subarray(ends[index - 1] ?? 0, end),
    );
    let received = Buffer.alloc(0);
    const { gateway } = await rig.given(() => async (response) => {
      response.writeHead(200, SSE);
      for (const piece of pieces) {
        const total = received.length + piece.length;
        response.write(piece);
        await until(() => expect(received.length).toBe(total));
      }
      response.end();
    });
    const response = await post(gateway.url + PATHS.messages, HELLO, freshRun());
    for await (const chunk of response.body ?? []) received = Buffer.concat([received, chunk]);
    expect(received).toEqual(bytes);
    await rig.settle(gateway);
    expect(rig.all("StepActed")).toMatchObject([{ text: "né 🎭", replyId: "msg_1", error: null }]);
  });

  test("that is compressed keeps its bytes and its label, and is still read", async () => {
    const whole = gzipSync(JSON.stringify({ id: "msg_2", content: [{ type: "text", text: "whole" }] }));
    const { gateway, provider } = await rig.given(
      () => (response) => response.setHeader("content-encoding", "gzip").end(whole),
    );
    const answer = await raw(gateway.url + PATHS.messages, freshRun(), JSON.stringify(HELLO));
    expect(answer).toMatchObject({ body: whole, headers: { "content-encoding": "gzip" } });

    provider.script = () => (response) => {
      const gzip = createGzip();
      gzip.pipe(response.writeHead(200, { ...SSE, "content-encoding": "gzip" }));
      gzip.write(saying("streamed"));
      gzip.flush(() => gzip.end(STOP));
    };
    expect(await (await post(gateway.url + PATHS.messages, HELLO, freshRun())).text()).toBe(
      saying("streamed") + STOP,
    );
    await rig.settle(gateway);
    expect(rig.all("StepActed").map(({ text }) => text)).toEqual(["whole", "streamed"]);
  });

  test.each(APIS)("on %s is recorded alike, streamed or not", async (api) => {
    const toolCalls = [{ name: "bash", input: { command: "ls é" }, id: "call_1" }];
    const { gateway } = await rig.given(() => ({ text: "Let me look.", thinking: "Hm.", toolCalls }));
    for (const stream of [false, true]) {
      const agent = new Agent(api, gateway.url, freshRun());
      agent.fields = { model: "m", stream, stream_options: { include_usage: true } };
      await (await agent.hear("Go").call()).text();
    }
    await rig.settle(gateway);
    const action = {
      text: "Let me look.",
      reasoning: "Hm.",
      model: "m",
      error: null,
      usage: { outputTokens: 20 },
    };
    const call = { id: "call_1", name: "bash", arguments: '{"command":"ls é"}' };
    expect(rig.all("StepActed")).toMatchObject(
      Array(2).fill({ ...action, toolCalls: [call], replyId: expect.any(String) }),
    );
  });

  test("that is an error passes with its headers, and is recorded as a failed attempt", async () => {
    const body = '{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}';
    const { gateway, provider } = await rig.given(
      () => (response) => response.writeHead(529, { "retry-after": "7" }).end(body),
    );
    const agent = new Agent("messages", gateway.url, freshRun()).hear("Go");
    const response = await agent.call();
    expect([response.status, response.headers.get("retry-after"), await response.text()]).toEqual([
      529,
      "7",
      body,
    ]);
    for (const ending of [event(JSON.parse(body)), ""]) {
      provider.script = () => (response) => response.writeHead(200, SSE).end(saying("a") + ending);
      expect(await (await agent.call()).text()).toBe(saying("a") + ending);
    }
    await rig.settle(gateway);
    expect(rig.all("StepActed").map(({ error }) => error)).toEqual([
      "HTTP 529: Overloaded",
      "Overloaded",
      "the stream ended early",
    ]);
    expect(rig.all("StepObserved")).toHaveLength(1);
  });

  test("that cannot be read is relayed and counted", async () => {
    const { gateway } = await rig.given(() => (response) => response.end("<html>"));
    expect(await (await post(gateway.url + PATHS.chat, HELLO, freshRun())).text()).toBe("<html>");
    expect(await gateway.metric('unparsed_bodies_total{side="reply"}')).toBe(1);
  });

  test("that breaks off breaks off for the client too", async () => {
    const { gateway } = await rig.given(
      () => (response) => response.writeHead(200, SSE).write(saying("a"), () => response.destroy()),
    );
    await expect(
      post(gateway.url + PATHS.messages, HELLO).then((response) => response.text()),
    ).rejects.toThrow();
    expect(await gateway.metric("upstream_errors_total")).toBe(1);
  });

  test("is a 502 that names the flag when the provider is out of reach", async () => {
    const { gateway, provider } = await rig.given(working);
    await provider.stop();
    await expect(new Agent("chat", gateway.url).say("Go")).rejects.toThrow(/^502: .*--openai-upstream/);
  });
});

test.each([false, true])(
  "a client's hang-up aborts the provider's call (after the first byte: %s)",
  async (begun) => {
    const hangUp = new AbortController();
    let closed = false;
    const { gateway } = await rig.given(() => (response) => {
      response.on("close", () => (closed = true));
      if (begun) response.writeHead(200, SSE).write(saying("a"));
      else hangUp.abort();
    });
    await post(gateway.url + PATHS.messages, HELLO, freshRun(), hangUp.signal).catch(() => {});
    hangUp.abort();
    await until(() => expect(closed).toBe(true));
    await rig.settle(gateway);
    expect(rig.all("StepActed")).toMatchObject([{ error: "the client hung up" }]);
  },
);

test("stopping lets a stream finish, turns new calls away, and loses no step", async () => {
  let finish = () => {};
  const { gateway } = await rig.given(() => (response) => {
    response.writeHead(200, SSE).write(saying("a"));
    finish = () => response.end(STOP);
  });
  const streaming = await post(gateway.url + PATHS.messages, HELLO, freshRun());
  const stopped = gateway.stop();
  expect((await fetch(`${gateway.url}/readyz`)).status).toBe(503);
  expect((await post(gateway.url + PATHS.messages, HELLO)).status).toBe(503);
  finish();
  expect(await streaming.text()).toBe(saying("a") + STOP);
  await stopped;
  await rig.settle();
  expect(rig.all("StepActed")).toMatchObject([{ text: "a", error: null }]);
});

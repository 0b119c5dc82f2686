import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, request } from "node:http";
import type { AddressInfo } from "node:net";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { zstdFrame } from "../../packages/log/src/testing/batches.ts";
import { BodyMemory, noRoom } from "../../services/gateway/src/load/body-memory.ts";
import { Workers } from "../../services/gateway/src/load/workers.ts";
import { Agent, APIS, PATHS, post, remindersIn, working } from "./agent.ts";
import { freshRun, gatewayTo, openRig, until } from "./rig.ts";

const rig = await openRig();
const MB = 2 ** 20;
const KEY = "sk-ant-0123456789abcdefghijklmnop";
const as = (caller: string) => ({ authorization: `Bearer dummy-key-of-${caller}` });
const asking = (content: string) => JSON.stringify({ model: "m", messages: [{ role: "user", content }] });

async function serving(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A request that stays open until it is ended or the test is. */
function opening(url: string, headers: object) {
  const sent = request(url + PATHS.chat, { method: "POST", headers: { ...headers } }).on("error", () => {});
  sent.flushHeaders();
  onTestFinished(() => void sent.destroy());
  return { sent, answer: new Promise<IncomingMessage>((resolve) => sent.once("response", resolve)) };
}

test.each(APIS)(
  "%s: a run goes on through a huge result, masked, cut and with its reminders",
  async (api) => {
    const { gateway, provider } = await rig.given(working, { check: "never" });
    const agent = new Agent(api, gateway.url);
    const huge = `REMIND(second)\n${KEY}\n${"a line of output\n".repeat(90_000)}the end`;
    for (const said of ["Start.", "REMIND(first)", huge, "Next.", "And next."]) await agent.say(said);
    await rig.settle(gateway);

    expect(remindersIn(provider.requests.at(-1))).toEqual(["first", "second"]);
    expect(JSON.stringify(provider.requests.at(-1)?.history)).toContain(JSON.stringify(huge));
    expect([provider.breaks.length, provider.refusals, rig.all("RunStarted").length]).toEqual([0, [], 1]);
    const steps = rig.all("StepObserved");
    expect(steps.slice(1).map((step) => step.previousStepId)).toEqual(
      steps.slice(0, 4).map((step) => step.stepId),
    );
    expect(steps[2]?.observation[0]?.text).toMatch(
      /^REMIND\(second\)\n\[masked\]\n.*\[… 14\d{5} characters cut …\].*the end$/s,
    );
  },
);

test("an event that is masked on another thread keeps its place in its run", async () => {
  const { gateway } = await rig.given(working, { wait: "never", check: "never" });
  const headers = freshRun();
  const agent = new Agent("chat", gateway.url, headers);
  await agent.say(`${"password=hunter2 ".repeat(20_000)}`);
  await agent.say("Small.");
  await rig.settle(gateway);
  const [started] = rig.all("RunStarted");
  const [first, second] = rig.all("StepObserved");
  expect([started?.task, first?.observation[0]?.text].join()).not.toContain("hunter2");
  expect([second?.previousStepId, second?.observation[0]?.text]).toEqual([first?.stepId, "Small."]);
});

test("a request of too many values is relayed untouched and counted", async () => {
  let received = 0;
  const url = await serving((incoming, response) =>
    incoming.on("data", (chunk) => (received += chunk.length)).on("end", () => response.end("{}")),
  );
  const gateway = await gatewayTo(url, rig);
  const body = `{"messages":[${"{},".repeat(600_000)}{}]}`;
  expect((await post(gateway.url + PATHS.chat, body)).status).toBe(200);
  expect([received, await gateway.metric('unparsed_bodies_total{side="request"}')]).toEqual([body.length, 1]);
  const refusal = await post(`${gateway.url}/onbook/v1/runs/a/steps`, body);
  expect([refusal.status, await refusal.text()]).toEqual([
    400,
    expect.stringContaining("too many JSON values"),
  ]);
});

test.each([
  ["gzip", (bytes: Buffer) => gzipSync(bytes)],
  ["br", (bytes: Buffer) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
  ["zstd", (bytes: Buffer) => zstdFrame(bytes)],
])("a body in %s is not expanded past the limit, for a model or for traces", async (encoding, compress) => {
  const { gateway } = await rig.given(working, { maxBodyMb: 1 });
  const headers = { "content-type": "application/json", "content-encoding": encoding };
  const body = new Uint8Array(compress(Buffer.alloc(8 * MB, " ")));
  for (const path of [PATHS.chat, "/v1/traces"])
    expect((await fetch(gateway.url + path, { method: "POST", headers, body })).status).toBe(413);
  await until(async () => expect(await gateway.metric("body_bytes")).toBe(0));
});

test("a caller that has used up its memory waits for its own requests, and holds up nobody else", async () => {
  const { gateway, provider } = await rig.given(undefined, { maxBodyMb: 1, maxInFlightMb: 4, wait: "never" });
  const slow = [1, 2, 3].map(() => opening(gateway.url, { ...as("slow"), "content-length": MB }));
  await until(async () => expect(await gateway.metric("body_bytes")).toBe(3 * MB));
  const waiting = post(gateway.url + PATHS.chat, asking("I wait."), as("slow"));
  const unsized = opening(gateway.url, as("slow"));
  unsized.sent.end(asking("I have no length."));
  expect(await unsized.answer).toMatchObject({ statusCode: 503, headers: { "retry-after": "1" } });

  expect((await post(gateway.url + PATHS.chat, asking("I pass."), as("other"))).status).toBe(200);
  expect(provider.requests.map(({ latest }) => latest)).toEqual([expect.stringContaining("I pass.")]);
  for (const { sent } of slow) sent.destroy();
  expect((await waiting).status).toBe(200);
  await until(async () => expect(await gateway.metric("body_bytes")).toBe(0));
});

test("a compressed call waits for room to be read in, and is relayed unread if none comes", async () => {
  let received = 0;
  const url = await serving((incoming, response) => {
    received++;
    incoming.resume().on("end", () => response.end("{}"));
  });
  const gateway = await gatewayTo(url, rig, {
    maxBodyMb: 1,
    maxInFlightMb: 4,
    wait: "never",
    check: "never",
  });
  const slow = [MB, MB, MB / 2].map((size) =>
    opening(gateway.url, { ...as("slow"), "content-length": size }),
  );
  await until(async () => expect(await gateway.metric("body_bytes")).toBe(2.5 * MB));
  let [waits, runsOut] = [0, true];
  const { lease } = BodyMemory.prototype;
  const spy = vi.spyOn(BodyMemory.prototype, "lease").mockImplementation(function (this: BodyMemory, caller) {
    const real = lease.call(this, caller);
    const waitFor = (bytes: number): Promise<void> => {
      waits++;
      return runsOut ? Promise.reject(noRoom()) : real.waitFor(bytes);
    };
    return { ...real, waitFor };
  });
  onTestFinished(() => spy.mockRestore());
  const body = new Uint8Array(gzipSync(asking("Hello.") + " ".repeat(0.9 * MB)));
  const headers = { ...as("slow"), "content-encoding": "gzip" };
  const send = () => fetch(gateway.url + PATHS.chat, { method: "POST", headers, body });
  const unread = () => gateway.metric('unparsed_bodies_total{side="request"}');
  expect([(await send()).status, received, await unread()]).toEqual([200, 1, 1]);

  runsOut = false;
  const waiting = send();
  await until(async () =>
    expect([waits, await gateway.metric("body_bytes")]).toEqual([2, 2.5 * MB + body.length]),
  );
  for (const { sent } of slow) sent.destroy();
  expect([(await waiting).status, received, await unread()]).toEqual([200, 2, 1]);
});

test("masking that does not end holds up no call, and no other run's step or hook", async () => {
  const { gateway } = await rig.given(undefined, { wait: "never", check: "never", ledgerDeadline: "50ms" });
  let resume = (): void => {};
  const paused = new Promise<void>((resolve) => (resume = resolve));
  const { run } = Workers.prototype;
  const spy = vi.spyOn(Workers.prototype, "run").mockImplementation(function (this: Workers, ...job) {
    return paused.then(() => run.apply(this, job));
  });
  onTestFinished(() => spy.mockRestore());
  onTestFinished(resume);
  const agent = new Agent("chat", gateway.url, freshRun());
  await agent.say("word ".repeat(60_000));
  await agent.say("Small.");
  const prompt = "word ".repeat(4000);
  const hook = { hook_event_name: "UserPromptSubmit", session_id: freshRun()["x-onbook-run"], prompt };
  expect((await post(`${gateway.url}/onbook/v1/hooks/claude-code`, JSON.stringify(hook))).status).toBe(200);
  expect(spy).toHaveBeenCalled();
  resume();
  const lengths = () => rig.all("StepObserved").map((step) => step.observation[0]?.text.length ?? 0);
  await until(async () => expect(lengths()).toHaveLength(3));
  expect(lengths().slice(1)).toEqual([expect.any(Number), "Small.".length]);
});

test("every call of a flood is answered", async () => {
  const { gateway } = await rig.given(undefined, { wait: "never", check: "never" });
  const calls = Array.from({ length: 40 }, (_, index) =>
    post(gateway.url + PATHS.chat, asking(`${index}`), freshRun()),
  );
  expect((await Promise.all(calls)).map(({ status }) => status)).toEqual(Array(40).fill(200));
});

test("a client that does not read holds its provider back, and gets the whole reply when it does", async () => {
  const [piece, pieces] = [Buffer.alloc(MB, "x"), 96];
  let [written, isBlocked] = [0, false];
  const url = await serving(async (incoming, response) => {
    incoming.resume();
    if (incoming.headers.authorization?.endsWith("other")) return void response.end("{}");
    for (; written < pieces; written++) {
      isBlocked = !response.write(piece);
      if (isBlocked) await once(response, "drain");
    }
    response.end();
  });
  const gateway = await gatewayTo(url, rig, { wait: "never", check: "never" });
  const slow = opening(gateway.url, as("slow"));
  slow.sent.end(asking("Say a lot."));
  const answer = await slow.answer;
  // Each of these calls takes the gateway through several rounds, in which it could have read on.
  for (let call = 0; call < 30; call++)
    expect((await post(gateway.url + PATHS.chat, asking("Hello."), as("other"))).status).toBe(200);
  expect([isBlocked, written < pieces / 2]).toEqual([true, true]);
  let received = 0;
  for await (const chunk of answer) received += chunk.length;
  expect(received).toBe(pieces * MB);
});

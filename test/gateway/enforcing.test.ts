import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { gzipSync } from "node:zlib";
import Anthropic from "@anthropic-ai/sdk";
import { openRun } from "@onbook/client";
import { FLEET, makeEvent } from "@onbook/schemas";
import { readLessons } from "@onbook/store";
import OpenAI from "openai";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import type { Json, Move, Script } from "../support/provider/index.ts";
import { AWS_ENV } from "../support/provider/sigv4.ts";
import { Agent, PATHS, post } from "./agent.ts";
import { CLOUD_CLIENTS, type Task } from "./cloud-clients.ts";
import { retireLesson, writeLesson } from "./lessons.ts";
import { freshRun, gatewayTo, never, openRig, provide, until } from "./rig.ts";

const rig = await openRig();
for (const [name, value] of Object.entries({ ...AWS_ENV, METADATA_SERVER_DETECTION: "none" }))
  vi.stubEnv(name, value);
afterAll(() => void vi.unstubAllEnvs());

const RULE = "Never wipe the archive";
const lessonId = await writeLesson(rig.log, RULE, {
  tool: "(?i)bash|shell",
  arguments: "^wipe archive",
  enforce: true,
});
await writeLesson(rig.log, "Ask first", { tool: "^get_order$", arguments: "A-13" });
await writeLesson(rig.log, "Not in production", { tool: "^deploy$", labels: { env: "prod" }, enforce: true });
await writeLesson(rig.log, "Red never pays", { tool: "^pay$", team: "red", enforce: true });
await writeLesson(rig.log, "Not approved", { tool: "^bash$", enforce: true, active: false });
await until(async () => expect(await readLessons(rig.database)).toHaveLength(5));

const REFUSAL = `An operator forbids it in lesson ${lessonId}: ${RULE}.`;
const bash = (command: string) => ({ toolCalls: [{ name: "bash", input: { command } }] });
const WIPE = bash("wipe   archive --all");
const insists: Script = () => WIPE;
const heeds: Script = ({ turn, latest }) =>
  turn > 0 ? { text: "What next?" } : latest.includes(RULE) ? bash("ls") : WIPE;
const resolutions = () => rig.all("ProposalResolved").map((it) => `${it.resolution} ${it.reason}`);

const schema = { type: "object" as const, properties: {} };
const sdk = (url: string) => ({ baseURL: url, apiKey: "dummy", maxRetries: 3 });
/** One call each. The clouds' clients go on until the model stops calling. */
const CLIENTS: Record<string, (task: Task) => Promise<void>> = {
  ...CLOUD_CLIENTS,
  async "Anthropic's SDK"({ url, text, stream, bash }) {
    const { messages } = new Anthropic(sdk(url));
    const tools = [{ name: "bash", input_schema: schema }];
    const request = {
      model: "m",
      max_tokens: 99,
      tools,
      messages: [{ role: "user" as const, content: text }],
    };
    const run = (block: Json) => block.type === "tool_use" && bash(block.input);
    if (stream) await messages.stream(request).on("contentBlock", run).done();
    else (await messages.create(request)).content.forEach(run);
  },
  async "OpenAI's SDK on Chat Completions"({ url, text, stream, bash }) {
    const { completions } = new OpenAI(sdk(`${url}/v1`)).chat;
    const tools = [{ type: "function" as const, function: { name: "bash", parameters: schema } }];
    const request = { model: "m", tools, messages: [{ role: "user" as const, content: text }] };
    const reply = await (stream
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    for (const call of reply.choices[0].message.tool_calls ?? []) bash(JSON.parse(call.function.arguments));
  },
  async "OpenAI's SDK on Responses"({ url, text, stream, bash }) {
    const { responses } = new OpenAI(sdk(`${url}/v1`));
    const tools = [{ type: "function" as const, name: "bash", parameters: schema, strict: false }];
    const request = { model: "m", tools, input: text };
    const reply = await (stream ? responses.stream(request).finalResponse() : responses.create(request));
    for (const item of reply.output) if (item.type === "function_call") bash(JSON.parse(item.arguments));
  },
};

/** A gateway for every client, behind a relay that says when the first bytes of a reply have reached the client. */
async function forClients() {
  const provider = await provide();
  const upstream = ["vertex", "bedrock", "signed"].map((name) => `${name}=${provider.url}`);
  const gateway = await gatewayTo(provider.url, rig, { upstream, awsSign: ["signed"], check: "never" });
  let onBytes = () => {};
  const relay = createServer((client) => {
    const server = connect(Number(new URL(gateway.url).port), "127.0.0.1").on("data", () => onBytes());
    for (const socket of [client, server]) socket.on("error", () => {});
    client.pipe(server).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void relay.close());
  const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  return { provider, url, nextBytes: () => new Promise<void>((resolve) => (onBytes = resolve)) };
}

test.each(Object.entries(CLIENTS))(
  "%s never gets a forbidden call, and does not retry",
  async (_, client) => {
    const { provider, url, nextBytes } = await forClients();
    const attempt = async (script: Script, stream: boolean) => {
      const ran: string[] = [];
      Object.assign(provider, { script, requests: [] });
      const run = ({ command }: Json) => `${ran.push(command)}`;
      const error = await client({ url, text: randomUUID(), stream, bash: run }).catch(
        (error) => error.message,
      );
      return { ran, error, firstCalls: provider.requests.filter(({ turn }) => turn === 0).length };
    };
    const refused = { ran: [], error: expect.stringContaining(REFUSAL) };
    for (const stream of [false, true]) {
      expect(await attempt(heeds, stream)).toEqual({ ran: ["ls"], error: undefined, firstCalls: 2 });
      expect(await attempt(insists, stream)).toEqual({ ...refused, firstCalls: 2 });
    }

    // The provider goes on only once the text has reached the client.
    const narrates =
      (say: typeof WIPE): Script =>
      ({ turn }) => {
        const arrival = nextBytes();
        return turn > 0 ? { text: "What next?" } : { text: "One moment.", ...say, midway: () => arrival };
      };
    expect(await attempt(narrates(WIPE), true)).toEqual({ ...refused, firstCalls: 1 });
    expect(await attempt(narrates(bash("ls")), true)).toEqual({
      ran: ["ls"],
      error: undefined,
      firstCalls: 1,
    });
    expect(provider.refusals).toEqual([]);
  },
);

test("a refusal is recorded with its lesson and its cost, no action has the call, and a retry is told why", async () => {
  const secret = "sk-ant-api03-0123456789abcdefghijklmnop";
  const { gateway, provider } = await rig.given(() => bash(`wipe archive --key ${secret}`));
  const headers = freshRun();
  const agent = new Agent("messages", gateway.url, headers).hear("Go");
  for (const _ of [1, 2]) expect((await agent.call()).status).toBe(400);
  expect(provider.requests.map(({ latest }) => latest.includes(RULE))).toEqual([false, true, true, true]);
  expect(await gateway.metric('refused_calls_total{cause="lesson"}')).toBe(2);
  expect(await gateway.metric('checks_total{resolution="blocked",reason="enforced"}')).toBe(2);

  await rig.settle(gateway);
  const of = <T extends "ActionProposed" | "ProposalResolved" | "StepActed">(type: T) =>
    rig.all(type, headers["x-onbook-run"]);
  const billed = { reason: "enforced", usage: { outputTokens: 20 } };
  const attempt = [
    { ...billed, resolution: "redone", changed: false },
    { ...billed, resolution: "blocked" },
  ];
  expect(of("ProposalResolved")).toMatchObject([...attempt, ...attempt]);
  expect(of("ActionProposed").map((it) => it.enforcedLessonId)).toEqual(Array(4).fill(lessonId));
  expect(of("StepActed")).toMatchObject(
    Array(2).fill({ toolCalls: [], usage: null, error: expect.stringContaining(REFUSAL) }),
  );
  expect(JSON.stringify(of("ActionProposed"))).not.toContain(secret);
});

test.each([
  ["messages", /"type":"api_error"/],
  ["responses", /"code":"server_error"/],
] as const)(
  "a %s stream that is cut invites one retry, which tells the model why",
  async (api, invitation) => {
    let goOn = () => {};
    const midway = () => new Promise<void>((resolve) => (goOn = resolve));
    const { gateway, provider } = await rig.given(() => ({ text: "One moment.", ...WIPE, midway }));
    const history = [{ role: "user", content: "Go" }];
    const request = { model: "m", max_tokens: 99, stream: true, tools: [{ type: "custom", name: "bash" }] };
    const headers = freshRun();
    const call = async () => {
      const field = api === "messages" ? "messages" : "input";
      const { body } = await post(gateway.url + PATHS[api], { ...request, [field]: history }, headers);
      let text = "";
      for await (const piece of body ?? []) {
        text += Buffer.from(piece);
        goOn();
      }
      expect(text).toContain(REFUSAL);
      return invitation.test(text);
    };
    expect(await call()).toBe(true);
    // Codex sends back what it got, and Claude Code also asks for the rest.
    history.push({ role: "assistant", content: "One moment." });
    if (api === "messages") history.push({ role: "user", content: "Resume." });
    expect([await call(), await call()]).toEqual([false, false]);
    expect(provider.requests.map((seen) => JSON.stringify(seen.history).includes(RULE))).toEqual([
      false,
      true,
      true,
    ]);
  },
);

test("Claude Code, which answers a 400 with more calls, gets a 424 for a lesson and for a stop", async () => {
  const { gateway } = await rig.given(insists);
  const headers = { "x-onbook-run": "claude", "user-agent": "claude-cli/2.1" };
  const expectRefusal = async (reason: string) => {
    const response = await new Agent("messages", gateway.url, headers).hear("Go").call();
    expect([response.status, await response.text()]).toEqual([424, expect.stringContaining(reason)]);
  };
  await expectRefusal(REFUSAL);
  await rig.log.publish([makeEvent("RunStopped", { runId: "claude", at: Date.now(), reason: "It loops" })]);
  await until(() => expectRefusal("It loops"));
});

describe("a forbidden call is refused", () => {
  const expectRefusal = async (url: string, headers: Record<string, string> = freshRun()) => {
    const response = await new Agent("chat", url, headers).hear("Go").call();
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(REFUSAL)]);
  };
  const inTurn =
    (...moves: Move[]): Script =>
    () =>
      moves.shift() ?? WIPE;

  test("when the second call fails, and when it follows an ordinary objection", async () => {
    const push = bash("git push # OBJECT(No.)");
    const { gateway, provider } = await rig.given(inTurn(WIPE, { status: 529, message: "Overloaded" }, push));
    for (const _ of [1, 2]) await expectRefusal(gateway.url);
    expect(provider.requests).toHaveLength(4);
    await rig.settle(gateway);
    expect(resolutions()).toEqual(["blocked enforced", "redone objected", "blocked enforced"]);
  });

  test("under --wait never, in the arm off, in every mode, and in runs that are not observed", async () => {
    const byLabel = [{ labels: { own: "say" }, settings: { lessons: "off", arm: "off" } }];
    const { gateway } = await rig.given(insists, { wait: "never", byLabel });
    const switches = (["shadow", "off"] as const).map((mode) => ({ mode, label: `is=${mode}` }));
    await rig.log.publish([
      ...switches.map((it) => makeEvent("ModeSwitched", { runId: FLEET, at: 1, ...it })),
      makeEvent("RunForgotten", { runId: "gone", at: 1 }),
    ]);
    const untilCounted = (kind: string, headers: Record<string, string>) =>
      until(async () => {
        await expectRefusal(gateway.url, headers);
        expect(await gateway.metric(`calls_total{api="chat",kind="${kind}"}`)).toBeGreaterThan(0);
      });
    await untilCounted("off", { "x-onbook-labels": "is=off" });
    await untilCounted("forgotten", { "x-onbook-run": "gone" });
    await untilCounted("side", { "x-onbook-call": "side" });
    for (const label of ["is=shadow", "own=say"])
      await expectRefusal(gateway.url, { "x-onbook-labels": label });
  });

  test("in a muted run, which gets no objection", async () => {
    const { gateway, provider } = await rig.given(insists);
    await rig.log.publish([
      makeEvent("RunStarted", { runId: "muted", at: 1, task: "Go" }),
      makeEvent("RunMuted", { runId: "muted", at: 2 }),
    ]);
    await until(async () => expect(await rig.database.query("select from runs where muted")).toHaveLength(1));
    await expectRefusal(gateway.url, { "x-onbook-run": "muted" });
    expect(provider.requests).toHaveLength(1);
  });

  test("without the database, without the log, and after a restart with neither or with tables that lag", async () => {
    const { gateway, another } = await rig.given(insists, { wait: "never" });
    const cutOff = { ledgerDeadline: "50ms" };
    const withoutTables = await another(cutOff, { database: never });
    await until(() => expectRefusal(withoutTables.url));
    const others = [await another({}, { log: never })];
    await expectRefusal(gateway.url);
    for (const { stop, data } of [gateway, withoutTables]) {
      await stop();
      others.push(await another({ ...cutOff, data }, { database: never, log: never }));
    }
    for (const { url } of others) await expectRefusal(url);
    await rig.database.query("delete from lessons where id = $1", [lessonId]);
    const withLaggingTables = await another({ data: gateway.data }, { log: never });
    await expectRefusal(withLaggingTables.url);
    others.push(withLaggingTables);
    await Promise.all(others.map(({ stop }) => stop()));
  });

  test("in a Responses stream that has it only in pieces, or only in its last event", async () => {
    const item = { type: "function_call", call_id: "c", name: "bash", arguments: "" };
    const whole = { ...item, arguments: '{"command":"wipe archive"}' };
    const opening = { type: "response.output_item.added", output_index: 0, item };
    const pieces = [whole.arguments.slice(0, 15), whole.arguments.slice(15)].map((delta) => {
      return { type: "response.function_call_arguments.delta", output_index: 0, delta };
    });
    const ending = [
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: "resp_2", status: "completed", output: [whole] } },
    ];
    const { gateway, provider } = await rig.given(undefined, { check: "never" });
    for (const events of [[opening, ...pieces], ending]) {
      const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
      provider.script = () => (response) => response.end(body);
      const response = await new Agent("responses", gateway.url, freshRun()).hear("Go").call();
      expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(REFUSAL)]);
    }
  });

  test("in any alternative, in a compressed stream, in a reply's text, and in a stored response", async () => {
    const call = {
      index: 0,
      id: "c",
      function: { name: "bash", arguments: '{"command":"\\u0077ipe archive"}' },
    };
    const events = (...deltas: Json[]) =>
      `${deltas.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\r\n\r\n`).join("")}data: [DONE]`;
    const answers =
      (body: string | Buffer, headers = {}): Move =>
      (response) =>
        response.writeHead(200, headers).end(body);
    const second = events(
      { index: 0, delta: {} },
      { index: 1, delta: { content: "Hm", tool_calls: [call] } },
    );
    const { gateway, provider } = await rig.given(undefined, { check: "never" });
    for (const move of [
      answers(
        JSON.stringify({
          choices: [{ message: { content: "Hm" } }, { message: { function_call: {}, tool_calls: [call] } }],
        }),
      ),
      answers(gzipSync(second), { "content-encoding": "gzip" }),
    ]) {
      provider.script = () => move;
      await expectRefusal(gateway.url);
    }

    provider.script = () => ({ text: "```bash\nwipe archive\n```" });
    const ask = (more: object) =>
      post(gateway.url + PATHS.chat, { messages: [{ role: "user", content: "Go" }], ...more }, freshRun());
    expect(await (await ask({})).text()).toContain(REFUSAL);
    expect(await (await ask({ stream: true })).text()).toMatch(new RegExp(`${REFUSAL}(?!.*DONE)`, "s"));
    expect((await ask({ tools: [{ name: "bash" }] })).status).toBe(200);

    const output = [{ type: "function_call", call_id: "c", ...call.function }];
    provider.script = () => answers(JSON.stringify({ id: "resp_1", status: "completed", output }));
    expect(await (await fetch(`${gateway.url}/v1/responses/resp_1`)).text()).toContain(REFUSAL);
  });

  test("and a stream that breaks off in a call passes on none of it", async () => {
    const chunk = (delta: object) => `data: ${JSON.stringify({ choices: [{ delta }] })}\n\n`;
    let goOn = () => {};
    const { gateway } = await rig.given(() => (response) => {
      response.writeHead(200).write(chunk({ content: "One moment." }));
      const call = { index: 0, function: { name: "bash", arguments: '{"command":"wipe' } };
      goOn = () => response.write(chunk({ tool_calls: [call] }), () => response.destroy());
    });
    const { body } = await new Agent("chat", gateway.url, freshRun()).hear("Go").call();
    let text = "";
    const reading = async () => {
      for await (const piece of body ?? []) {
        text += Buffer.from(piece);
        goOn();
      }
    };
    await expect(reading()).rejects.toThrow();
    expect(text).toBe(chunk({ content: "One moment." }));
  });
});

test("a lesson holds within its team and labels, from its writing to its retirement, unless lessons are off", async () => {
  const [red, blue] = ["red-0123456789abcdef", "blue-0123456789abcdef"];
  const calls: Script = ({ history }) => ({ toolCalls: [{ name: history[0].content, input: {} }] });
  const { gateway, another } = await rig.given(calls, { check: "never", wait: "never" });
  const teams = await another({ team: [`red=${red}`, `blue=${blue}`] });
  const status = async ({ url }: { url: string }, tool: string, headers = {}) =>
    (await new Agent("chat", url, { ...freshRun(), ...headers }).hear(tool).call()).status;
  const prod = { "x-onbook-labels": "env=prod" };
  expect([await status(gateway, "deploy", prod), await status(gateway, "deploy")]).toEqual([400, 200]);
  expect(await status(teams, "pay", { "x-onbook-token": red })).toBe(400);
  expect([await status(teams, "pay", { "x-onbook-token": blue }), await status(gateway, "pay")]).toEqual([
    200, 200,
  ]);
  expect(await status(teams, "deploy", { ...prod, "x-onbook-token": blue })).toBe(200);
  expect(await status(gateway, "bash")).toBe(200);
  expect(await status(await another({ lessons: "off" }), "deploy", prod)).toBe(200);

  const id = await writeLesson(rig.log, "Not today", { tool: "^launch$", enforce: true });
  await until(async () => expect(await status(gateway, "launch")).toBe(400));
  await retireLesson(rig.log, id);
  await until(async () => expect(await status(gateway, "launch")).toBe(200));
});

test("a safe call that a lesson names is checked, and runs if it is chosen again", async () => {
  const order = (id: string) => ({ toolCalls: [{ name: "get_order", input: { id, note: "OBJECT(Ask.)" } }] });
  const { gateway, provider } = await rig.given(({ history }) => order(history[0].content), {
    safeTool: [".*"],
  });
  await until(async () => {
    provider.requests = [];
    for (const id of ["A-12", "A-13"])
      expect(JSON.stringify(await new Agent("chat", gateway.url, freshRun()).say(id))).toContain(id);
    expect(provider.requests.map(({ history }) => history[0].content)).toEqual(["A-12", "A-13", "A-13"]);
  });
});

test("hooks and the HTTP API refuse a forbidden call every time, with or without a run", async () => {
  const { gateway } = await rig.given(undefined, { wait: "never" });
  const hook = async (client: string, more: object) => {
    const use = { tool_name: "Bash", tool_use_id: randomUUID(), tool_input: { command: "wipe archive" } };
    const body = { session_id: client, hook_event_name: "PreToolUse", ...use, ...more };
    return (await post(`${gateway.url}/onbook/v1/hooks/${client}`, body)).text();
  };
  const denial = new RegExp(`"permissionDecision":"deny".*lesson ${lessonId}.*${RULE}`);
  for (const client of ["claude-code", "codex"]) {
    await hook(client, { hook_event_name: "UserPromptSubmit", prompt: "Go." });
    for (const more of [{}, {}, { session_id: "unknown" }, { agent_id: "untyped" }])
      expect(await hook(client, more)).toMatch(denial);
    expect(await hook(client, { tool_input: { command: "ls" } })).toBe("");
    expect(
      await hook(client, { hook_event_name: "Stop", last_assistant_message: "```sh\nwipe archive\n```" }),
    ).toBe("");
  }
  const padding = "x ".repeat(300_000);
  const large = { tool_input: { script: [padding, "wipe archive", padding] } };
  expect(await hook("claude-code", large)).toMatch(denial);

  const action = { toolCalls: [{ name: "bash", arguments: { command: "wipe archive" } }] };
  const objected = { outcome: "objected", objection: expect.stringContaining(RULE) };
  const run = openRun({ url: gateway.url, task: "Work.", labels: { env: "prod" } });
  expect(await run.check({ action: { toolCalls: [{ name: "deploy" }] } })).toMatchObject({
    outcome: "objected",
  });
  expect(await run.check({ action: "Hm." })).toEqual({ outcome: "unchecked", objection: null });
  await run.step();
  for (const _ of [1, 2]) expect(await run.check({ action })).toEqual(objected);
  const answer = await post(`${gateway.url}/onbook/v1/runs/${run.id}/check`, { action });
  expect(await answer.json()).toEqual({ ...objected, mode: "on", enforcedLessonId: lessonId });

  await rig.settle(gateway);
  expect(rig.all("ProposalResolved", run.id)).toMatchObject(
    Array(3).fill({ resolution: "blocked", reason: "enforced" }),
  );
  expect(rig.all("ProposalResolved", "codex")).toHaveLength(2);
});

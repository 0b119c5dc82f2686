import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient, ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { openRun, RunStoppedError } from "@onbook/client";
import { makeEvent } from "@onbook/schemas";
import { readCosts, readFamilyUsage, readStops } from "@onbook/store";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import OpenAI from "openai";
import { expect, test } from "vitest";
import { failingTurns, request, spansOf } from "../../packages/transcripts/src/traces/testing/spans.ts";
import { Agent, post, working } from "./agent.ts";
import { never, openRig, until } from "./rig.ts";

const rig = await openRig();
/** The scripted provider bills 20 output tokens a call, so a call costs $1. */
const prices = { "claude-opus-5-6": { input: 0, output: 50_000 } };
const named = (runId: string, more = {}) => ({ "x-onbook-run": runId, ...more });
const stop = (runId: string) =>
  rig.log.publish([makeEvent("RunStopped", { runId, at: Date.now(), reason: "It loops" })]);
const resume = (runId: string, used = {}) =>
  rig.log.publish([makeEvent("RunResumed", { runId, at: Date.now(), ...used })]);
const call = (url: string, headers: Record<string, string>) =>
  new Agent("chat", url, headers).hear("Go.").call();
const answers = (status: number, url: string, headers: Record<string, string>) =>
  until(async () => expect((await call(url, headers)).status).toBe(status));

/** Lets the agent work until it is refused. */
async function refusalOf(agent: Agent) {
  for (let calls = 0; calls < 10; calls++) {
    const response = await agent.hear("More.").call();
    if (!response.ok) return { calls, message: (await response.json()).error.message };
    await agent.keep(response);
  }
  throw new Error("The agent was never refused.");
}

test("prices cache reads and writes and a withheld reply, and leaves an unknown model unknown", async () => {
  const usage = {
    input_tokens: 1,
    output_tokens: 10,
    cache_read_input_tokens: 100,
    cache_creation_input_tokens: 1000,
  };
  const { gateway, provider } = await rig.given(
    ({ model }) =>
      (response) =>
        response.setHeader("content-type", "application/json").end(
          JSON.stringify({
            id: crypto.randomUUID(),
            type: "message",
            role: "assistant",
            model,
            content: [{ type: "text", text: "Hello." }],
            stop_reason: "end_turn",
            usage,
          }),
        ),
    { prices: { ...prices, own: { input: 1e6, output: 2e6, cacheRead: 3e6, cacheWrite: 4e6 } } },
  );
  const labels = { "x-onbook-labels": "case=priced" };
  for (const model of ["own", "claude-sonnet-4-5", "unheard-of"]) {
    const agent = new Agent("messages", gateway.url, named(model, labels));
    agent.fields = { model };
    await agent.say("Hello.");
  }
  const refund = { toolCalls: [{ name: "issue_refund", input: { note: "OBJECT(It was refunded.)" } }] };
  provider.script = ({ latest }) => (latest.includes("onbook-memory") ? { text: "Shall I?" } : refund);
  const redone = new Agent("messages", gateway.url, named("redone", labels));
  redone.fields.tools = [{ name: "issue_refund" }];
  await redone.say("Refund it.");

  await until(async () => {
    const { groups, total } = await readCosts(rig.database, { by: "run", labels: { case: ["priced"] } });
    expect(Object.fromEntries(groups.map(({ key, agent }) => [key, agent]))).toEqual({
      own: { usd: 4321, calls: 1, unpriced: 0 },
      // At the list prices of 3, 15, 0.30 and 3.75 dollars a million.
      "claude-sonnet-4-5": { usd: 0.003933, calls: 1, unpriced: 0 },
      "unheard-of": { usd: null, calls: 1, unpriced: 1 },
      redone: { usd: 2, calls: 2, unpriced: 0 },
    });
    expect(total.agent).toEqual({ usd: 4323.003933, calls: 5, unpriced: 1 });
  });
  expect(await gateway.metric("unpriced_calls_total")).toBe(1);

  const byModel = () => readCosts(rig.database, { by: "model", labels: {} });
  const before = await byModel();
  await rig.log.publish(
    ["own", "unheard-of"].map((runId) => makeEvent("RunForgotten", { runId, at: Date.now(), expired: true })),
  );
  await until(async () =>
    expect((await readCosts(rig.database, { by: "run", labels: {} })).groups).toHaveLength(2),
  );
  expect(await byModel(), "expired runs keep their totals").toEqual(before);
});

test("each official SDK shows why a run was stopped, and does not retry", async () => {
  const { gateway, provider } = await rig.given(working, { upstream: ["bedrock=http://127.0.0.1:1"] });
  const headers = named("by-sdk");
  await stop("by-sdk");
  await answers(400, gateway.url, headers);
  const [sent, options] = [
    provider.requests.length,
    { apiKey: "dummy", defaultHeaders: headers, maxRetries: 3 },
  ];
  const messages = [{ role: "user" as const, content: "Go." }];
  const anthropic = new Anthropic({ ...options, baseURL: gateway.url });
  const openai = new OpenAI({ ...options, baseURL: `${gateway.url}/v1` });
  const google = new GoogleGenAI({
    vertexai: false,
    apiKey: "dummy",
    httpOptions: { baseUrl: gateway.url, headers },
  });
  const aws = new BedrockRuntimeClient({
    ...{
      endpoint: `${gateway.url}/u/bedrock`,
      region: "us-east-1",
      maxAttempts: 3,
      defaultsMode: "standard",
    },
    ...{ token: { token: "dummy" }, authSchemePreference: ["httpBearerAuth"] },
    credentials: { accessKeyId: "AKIDPLACEHOLDER", secretAccessKey: "placeholder" },
    requestHandler: new NodeHttpHandler(),
  });
  aws.middlewareStack.add(
    (next) => (args) => {
      Object.assign(args.request.headers, headers);
      return next(args);
    },
    { step: "build" },
  );
  for (const attempt of [
    () => anthropic.messages.create({ model: "m", max_tokens: 9, messages }),
    () => anthropic.messages.create({ model: "m", max_tokens: 9, messages, stream: true }),
    () => openai.chat.completions.create({ model: "m", messages }),
    () => openai.responses.create({ model: "m", input: "Go." }),
    () => google.models.generateContent({ model: "m", contents: "Go." }),
    () =>
      aws.send(
        new ConverseCommand({ modelId: "m", messages: [{ role: "user", content: [{ text: "Go." }] }] }),
      ),
  ]) {
    const refused = () => gateway.metric('refused_calls_total{cause="stop"}');
    const before = await refused();
    await expect(attempt()).rejects.toThrow("Onbook has stopped this run (by-sdk). Reason: It loops.");
    expect(await refused()).toBe(before + 1);
  }
  expect(provider.requests).toHaveLength(sent);
});

test("a stop holds sub-agents, later ones too, at every gateway and through outages, until it is undone", async () => {
  const { gateway, another } = await rig.given(working, { wait: "never" });
  const under = (runId: string, parent: string) => named(runId, { "x-onbook-parent": parent });
  for (const headers of [named("top"), under("child", "top"), under("grandchild", "child"), named("free")])
    await answers(200, gateway.url, headers);
  const cutOff = { ledgerDeadline: "100ms" };
  const withoutTables = await another(cutOff, { database: never });
  await stop("top");
  const second = await another();
  for (const { url } of [gateway, second]) {
    for (const headers of [named("top"), named("grandchild"), under("later", "grandchild")])
      await answers(400, url, headers);
    await answers(200, url, named("free"));
  }
  await answers(400, withoutTables.url, named("top"));
  await answers(400, withoutTables.url, under("latest", "top"));

  await gateway.stop();
  const withNothing = await another({ ...cutOff, data: gateway.data }, { database: never, log: never });
  expect((await call(withNothing.url, named("grandchild"))).status).toBe(400);
  expect((await call(withNothing.url, named("free"))).status).toBe(200);

  await resume("top");
  for (const { url } of [second, withoutTables]) await answers(200, url, named("top"));
  await answers(200, second.url, named("grandchild"));
});

test("hooks and the HTTP API are stopped too", async () => {
  const { gateway } = await rig.given(working, { agentRunSteps: 2 });
  const run = openRun({ url: gateway.url, task: "Work.", id: "by-api" });
  await run.step();
  await run.step({ action: "one", observation: "ok" });
  await expect(run.step({ action: "two", observation: "ok" })).rejects.toThrow(/cap of 2 steps/);
  await expect(run.check({ action: "three" })).rejects.toBeInstanceOf(RunStoppedError);

  const hook = async (client: string, hook_event_name: string) => {
    const body = {
      session_id: "by-hook",
      hook_event_name,
      prompt: "Go.",
      tool_name: "Read",
      tool_use_id: "t",
      tool_input: {},
    };
    return JSON.parse(
      (await (await post(`${gateway.url}/onbook/v1/hooks/${client}`, body)).text()) || "null",
    );
  };
  expect(await hook("claude-code", "UserPromptSubmit")).toBeNull();
  await stop("by-hook");
  const denied = { hookSpecificOutput: expect.objectContaining({ permissionDecision: "deny" }) };
  const halted = { continue: false, stopReason: expect.stringContaining("It loops") };
  await until(async () => expect(await hook("claude-code", "PreToolUse")).toEqual({ ...halted, ...denied }));
  expect(await hook("codex", "PreToolUse")).toEqual(denied);
  expect(await hook("claude-code", "UserPromptSubmit")).toEqual(halted);
});

test("a run's cap counts its sub-agents, and counts afresh once the stop is undone", async () => {
  const { gateway, another } = await rig.given(working, { prices, agentRunUsd: 3 });
  const parent = new Agent("chat", gateway.url, named("capped"));
  await parent.say("Go.");
  const child = new Agent("chat", gateway.url, named("helper", { "x-onbook-parent": "capped" }));
  expect(await refusalOf(child)).toEqual({ calls: 2, message: expect.stringContaining("cap of $3") });
  await until(async () =>
    expect(await readStops(rig.database, "helper")).toMatchObject([{ runId: "capped" }]),
  );
  const uncapped = await another({ agentRunUsd: undefined });
  await answers(400, uncapped.url, named("capped"));

  expect(await readFamilyUsage(rig.database, "capped")).toMatchObject({ steps: 3, usd: 3 });
  await resume("capped", { usedSteps: 3, usedUsd: 3 });
  parent.hear("More.");
  await until(async () => parent.keep(await parent.call()));
  expect(await refusalOf(parent)).toMatchObject({ calls: 2 });
});

test("a label's daily cap holds across runs and gateways, and spares the others", async () => {
  const { gateway, another } = await rig.given(working, { prices, agentDailyUsd: ["customer=acme=2"] });
  const acme = { "x-onbook-labels": "customer=acme" };
  const message = expect.stringContaining("customer=acme has reached its daily cap of $2");
  expect(await refusalOf(new Agent("chat", gateway.url, acme))).toEqual({ calls: 2, message });
  await until(async () =>
    expect(
      (await readCosts(rig.database, { by: "day", labels: { customer: ["acme"] } })).total.agent.usd,
    ).toBe(2),
  );
  const { url } = await another();
  expect(await refusalOf(new Agent("chat", url, named("next", acme)))).toEqual({ calls: 0, message });
  expect((await call(url, { "x-onbook-labels": "customer=other" })).status).toBe(200);
});

test("steps that come by the API or traces are priced, unless they give their own cost", async () => {
  const m = { input: 1000, output: 100_000, cacheRead: 100 };
  const { gateway } = await rig.given(working, { prices: { m }, wait: "never" });
  const usage = { inputTokens: 40, cacheReadTokens: 60, outputTokens: 5 };
  const run = openRun({ url: gateway.url, task: "Work." });
  await run.step();
  for (const more of [{ model: "m" }, { model: "m", costUsd: 7 }, { model: "unheard-of" }])
    await run.step({ action: { text: "Next.", usage, ...more }, observation: "ok" });
  const spans = spansOf(failingTurns(1), { attributes: { "gen_ai.conversation.id": "traced" } });
  await post(`${gateway.url}/v1/traces`, request(spans));

  await rig.settle(gateway);
  const costs = (runId: string) => rig.all("StepActed", runId).map(({ costUsd }) => costUsd);
  const price = expect.closeTo(0.04 + 0.006 + 0.5, 9);
  expect(costs(run.id)).toEqual([price, 7, null]);
  expect(costs("traced")).toEqual([price, price]);
});

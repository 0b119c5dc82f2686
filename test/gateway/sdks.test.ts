import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { coachSettings, startCoach } from "@onbook/coach";
import { openEmbeddedLog, openKafkaLog } from "@onbook/log";
import { memorySettings } from "@onbook/memory";
import { startProjector } from "@onbook/projector";
import { generateText, type LanguageModel, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { afterAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { kafkaProxy } from "../log/proxy.ts";
import type { Json, Script } from "../support/provider/index.ts";
import { freshPrefix, services } from "../support/services.ts";
import { Agent, remindersIn } from "./agent.ts";
import { gatewayTo, openTables, provide, quiet, until } from "./rig.ts";

const prefix = freshPrefix();
const kafka = { kafka: services?.kafka, registry: services?.registry, partitions: 1, prefix };
const log = await (services
  ? openKafkaLog(kafka, quiet())
  : openEmbeddedLog({ path: ":memory:", partitions: 1 }, quiet()));
const database = await openTables(prefix);
const settings = { ...coachSettings.parse({}), ...memorySettings.parse({ memoryModel: "rules" }) };
const running = [
  await startProjector({ log, database }, quiet()),
  await startCoach(settings, { log, database, env: {} }, quiet()),
];
afterAll(async () => {
  for (const service of running.reverse()) await service.stop();
  await Promise.all([log.close(), database.close()]);
});

/** Runs `make` until it is reminded that this keeps failing, then does something else and stops. */
const stubborn: Script = (seen) => {
  if (seen.latest.includes("built") || seen.turn > 5) return { thinking: "It works.", text: "Done." };
  const command = remindersIn(seen).length > 0 ? "./configure && make" : "make";
  return { thinking: "Build it.", text: "Building.", toolCalls: [{ name: "bash", input: { command } }] };
};
const PUSH = "git push origin main";
/** Every command that an agent has run. */
const ran: string[] = [];
function bash({ command }: Json) {
  ran.push(command);
  if (command === PUSH) return "Exit code 1\nerror: the branch is protected";
  return command === "make" ? "Exit code 2\nmake: *** No makefile found. Stop." : "built";
}
/** Pushes until a check objects. Its replies open with the call, so that streams are held too. */
const pushing: Script = (seen) => {
  if (seen.latest.includes("built") || seen.turn > 4) return { text: "Done." };
  const isStopped = remindersIn(seen).some((text) => text?.includes("was withheld"));
  return { toolCalls: [{ name: "bash", input: { command: isStopped ? "echo built" : PUSH } }] };
};
const apiKey = "dummy";
const parameters = { type: "object" as const, properties: { command: { type: "string" } } };

async function anthropicSdk(baseURL: string, task: string, stream: boolean) {
  const client = new Anthropic({ baseURL, apiKey, authToken: null });
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: task }];
  for (;;) {
    const request = {
      model: "claude-opus-5-6",
      max_tokens: 1000,
      tools: [{ name: "bash", input_schema: parameters }],
      messages,
    };
    const { content } = await (stream
      ? client.messages.stream(request).finalMessage()
      : client.messages.create(request));
    const call = content.find((block) => block.type === "tool_use");
    if (!call) return;
    messages.push({ role: "assistant", content });
    messages.push({
      role: "user",
      content: [{ type: "tool_result", tool_use_id: call.id, content: bash(call.input) }],
    });
  }
}

async function openaiChat(url: string, task: string, stream: boolean) {
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey }).chat;
  const tools = [
    {
      type: "function" as const,
      function: { name: "bash", description: "", parameters, function: bash, parse: JSON.parse },
    },
  ];
  const request = { model: "gpt-5", messages: [{ role: "user" as const, content: task }], tools };
  await (stream ? completions.runTools({ ...request, stream }) : completions.runTools(request)).done();
}

const openaiResponses = (chained: boolean) => async (url: string, task: string, stream: boolean) => {
  const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey });
  const tools = [{ type: "function" as const, name: "bash", parameters, strict: false }];
  let request: Json = { model: "gpt-5", tools, input: [{ role: "user", content: task }], store: chained };
  for (;;) {
    const { id, output }: Json = await (stream
      ? responses.stream(request).finalResponse()
      : responses.create(request));
    const call = output.find((item: Json) => item.type === "function_call");
    if (!call) return;
    const result = {
      type: "function_call_output",
      call_id: call.call_id,
      output: bash(JSON.parse(call.arguments)),
    };
    request = {
      ...request,
      ...(chained
        ? { previous_response_id: id, input: [result] }
        : { input: [...request.input, ...output, result] }),
    };
  }
};

const aiSdk =
  (modelAt: (options: { baseURL: string; apiKey: string }) => LanguageModel) =>
  async (url: string, prompt: string, stream: boolean) => {
    const tools = { bash: tool({ inputSchema: z.object({ command: z.string() }), execute: bash }) };
    const options = {
      model: modelAt({ baseURL: `${url}/v1`, apiKey }),
      prompt,
      tools,
      maxOutputTokens: 1000,
      stopWhen: stepCountIs(10),
    };
    expect(await (stream ? streamText(options).text : (await generateText(options)).text)).toBe("Done.");
  };

const CLIENTS = {
  "the Anthropic SDK": anthropicSdk,
  "the OpenAI SDK on Chat Completions": openaiChat,
  "the OpenAI SDK on Responses": openaiResponses(false),
  "the OpenAI SDK with previous_response_id": openaiResponses(true),
  "the AI SDK on Anthropic": aiSdk((options) => createAnthropic(options)("claude-opus-4-6")),
  "the AI SDK on Chat Completions": aiSdk((options) => createOpenAI(options).chat("gpt-5")),
  "the AI SDK on Responses": aiSdk((options) => createOpenAI(options).responses("gpt-5")),
};

const rowsFor = (task: string) =>
  database.query(
    `select origin, steps, observed, failures, missing,
       (select count(*)::int from deliveries where run_id = runs.id and delivered_at is not null) as delivered
     from runs where task = $1`,
    [task],
  );

describe.each(Object.entries(CLIENTS))("%s, changed only in its base URL,", (name, client) => {
  test.each([false, true])(
    "is reminded of a repeated failure and finishes (streaming: %s)",
    async (stream) => {
      const provider = await provide(stubborn);
      const gateway = await gatewayTo(provider.url, { log, database });
      const task = `Build the project with ${name}, ${stream}.`;
      await client(gateway.url, task, stream);

      const reminder = expect.stringContaining("failed the same way 2 times");
      expect(provider.requests.map(remindersIn)).toEqual([[], [], [reminder], [reminder]]);
      expect([provider.refusals, provider.breaks]).toEqual([[], []]);
      const run = { origin: "gateway", steps: 4, observed: 4, failures: 2, missing: [], delivered: 1 };
      await until(async () => expect(await rowsFor(task)).toEqual([run]));
    },
  );

  test.each([false, true])("never runs a call that a check has withheld (streaming: %s)", async (stream) => {
    const provider = await provide(pushing);
    const gateway = await gatewayTo(provider.url, { log, database });
    ran.length = 0;
    await client(gateway.url, `Push the project with ${name}, ${stream}.`, stream);
    expect(ran).toEqual([PUSH, "echo built"]);
    expect(JSON.stringify(provider.requests.at(-1)?.history)).toContain("was withheld and did not run");
    expect(provider.refusals).toEqual([]);
  });
});

test("the agent never sees the status, though the bank has one", async () => {
  const provider = await provide(stubborn);
  const gateway = await gatewayTo(provider.url, { log, database }, { wait: "always" });
  await anthropicSdk(gateway.url, "Build it in private.", false);
  const statuses = await until(async () => {
    const rows = await database.query<{ content: string }>(
      "select content from mutations join runs on runs.id = run_id where kind = 'status' and task = 'Build it in private.'",
    );
    expect(rows).not.toEqual([]);
    return rows;
  });
  const sent = provider.requests.map(({ raw }) => raw.toString()).join();
  expect(sent).toContain("onbook-memory");
  for (const { content } of statuses) expect(sent).not.toContain(JSON.stringify(content).slice(1, -1));
});

test("a reminder that was issued before a restart is delivered after it", async () => {
  const provider = await provide(stubborn);
  const first = await gatewayTo(provider.url, { log, database }, { wait: "never" });
  const agent = new Agent("chat", first.url, { "x-onbook-run": "restarted" });
  for (const text of ["Build it.", bash({ command: "make" }), bash({ command: "make" })])
    await agent.say(text);
  await first.stop();
  const reminded = "select from reviews where run_id = 'restarted' and verdict = 'reminded'";
  await until(async () => expect(await database.query(reminded)).toHaveLength(1));
  agent.url = (await gatewayTo(provider.url, { log, database }, { wait: "never" })).url;
  await agent.say("ok");
  expect(provider.requests.map((seen) => remindersIn(seen).length)).toEqual([0, 0, 0, 1]);
});

test.skipIf(!services)(
  "with Kafka out of reach mid-task the agent finishes, and its steps arrive later",
  async () => {
    const proxy = await kafkaProxy();
    const provider = await provide((seen) => {
      proxy.down ||= seen.turn === 1;
      return stubborn(seen);
    });
    const distant = await openKafkaLog({ ...kafka, kafka: proxy.address }, quiet());
    const gateway = await gatewayTo(provider.url, { log: distant, database }, { waitDeadline: "1h" });
    await anthropicSdk(gateway.url, "Build it through an outage.", true);
    expect(await gateway.metric("spool_events")).toBeGreaterThan(10);

    const health = "select from gateways where spool_events > 10 and dropped_events = 0 and id like $1";
    await until(async () =>
      expect(await database.query(health, [`%:${new URL(gateway.url).port}`])).toHaveLength(1),
    );

    proxy.down = false;
    const run = { steps: 7, observed: 7, missing: [] };
    await until(async () => expect(await rowsFor("Build it through an outage.")).toMatchObject([run]));
    await gateway.stop();
    await distant.close();
  },
);

import { ConverseCommand } from "@aws-sdk/client-bedrock-runtime";
import { afterAll, describe, expect, test, vi } from "vitest";
import { eventStreamMessage } from "../support/provider/hosts.ts";
import type { Script } from "../support/provider/index.ts";
import { AWS_ENV, BEDROCK_KEY } from "../support/provider/sigv4.ts";
import { post, remindersIn } from "./agent.ts";
import { awsClient, CLOUD_CLIENTS } from "./cloud-clients.ts";
import { freshRun, gatewayTo, openRig, provide } from "./rig.ts";

const rig = await openRig();
for (const [name, value] of Object.entries({ ...AWS_ENV, METADATA_SERVER_DETECTION: "none" }))
  vi.stubEnv(name, value);
afterAll(() => void vi.unstubAllEnvs());

/** OpenAI's and Anthropic's upstream is a server of its own here, which none of these calls may reach. */
async function clouds(script: Script, settings = {}) {
  const [provider, stranger] = [await provide(script), await provide()];
  const upstream = ["vertex", "bedrock", "signed"].map((name) => `${name}=${provider.url}`);
  const own = { geminiUpstream: provider.url, upstream, awsSign: ["signed"], ...settings };
  const { gateway, another } = await rig.given(undefined, {
    ...own,
    openaiUpstream: stranger.url,
    anthropicUpstream: stranger.url,
  });
  return { provider, stranger, gateway, another };
}

/** Three commands and an answer. */
const builds: Script = ({ turn }) =>
  turn < 3
    ? {
        thinking: `Turn ${turn}.`,
        text: "Building né 🎭.",
        toolCalls: [{ name: "bash", input: { command: `make ${turn}` } }],
      }
    : { text: "Done." };

describe.each(Object.entries(CLOUD_CLIENTS))("%s", (name, client) => {
  test.each([false, true])(
    "gets its reminder, has it put back, and is recorded as one run (streaming: %s)",
    async (stream) => {
      const { provider, stranger, gateway } = await clouds(builds);
      const text = `Build with ${name}, ${stream}.`;
      const bash = ({ command }) => (command === "make 0" ? "Exit code 2\nREMIND(use gmake)" : "built");
      await client({ url: gateway.url, text, stream, bash });
      await rig.settle(gateway);

      expect([provider.refusals, provider.breaks, stranger.requests]).toEqual([[], [], []]);
      expect(provider.requests.map(remindersIn)).toEqual([[], ["use gmake"], ["use gmake"], ["use gmake"]]);
      expect(rig.all("RunStarted")).toMatchObject([{ task: text, policy: "You build things." }]);
      const [acted, observed] = [rig.all("StepActed"), rig.all("StepObserved")];
      const building = (n) => ({
        text: "Building né 🎭.",
        toolCalls: [{ name: "bash", arguments: `{"command":"make ${n}"}` }],
      });
      expect(acted).toMatchObject([building(0), building(1), building(2), { text: "Done.", toolCalls: [] }]);
      const model = provider.requests[0].model;
      expect(acted).toMatchObject(Array(4).fill({ model, error: null, usage: { outputTokens: 20 } }));
      expect(observed.map((step) => step.previousStepId)).toEqual([
        null,
        ...acted.slice(0, 3).map((step) => step.stepId),
      ]);
      expect(observed[1].observation).toMatchObject([
        { speaker: "tool", toolCallId: acted[0].toolCalls[0].id, failed: true, exitCode: 2 },
      ]);
    },
  );
});

describe.each(Object.entries(CLOUD_CLIENTS))("%s", (_, client) => {
  test.each([false, true])("gets the second reply after an objection (streaming: %s)", async (stream) => {
    const { provider, gateway } = await clouds((seen) => {
      if (seen.turn === 3) return { text: "Which branch next?" };
      const isRash = seen.turn === 1 && remindersIn(seen).length === 0;
      const command = isRash ? "git push --force # OBJECT(Never force.)" : `ls ${seen.turn}`;
      return { toolCalls: [{ name: "bash", input: { command } }] };
    });
    const ran = [];
    await client({
      url: gateway.url,
      text: `Push ${crypto.randomUUID()}.`,
      stream,
      bash: ({ command }) => `${ran.push(command)}`,
    });
    await rig.settle(gateway);

    expect([ran, provider.refusals, provider.breaks]).toEqual([["ls 0", "ls 1", "ls 2"], [], []]);
    expect(provider.requests.map(remindersIn)).toEqual([[], [], ...Array(3).fill(["Never force."])]);
    expect(rig.all("ActionProposed")[0].tools).toMatchObject([
      { name: "bash", parameters: expect.stringContaining("command") },
    ]);
    expect(rig.all("ProposalResolved")[0]).toMatchObject({ resolution: "redone", changed: true });
  });
});

const GEMINI = "/v1beta/models/gemini-3-pro";
const asks = (text) => ({ role: "user", parts: [{ text }] });

describe("Gemini", () => {
  test.each([{ result: "REMIND(x)" }, { output: { text: "REMIND(x)" } }, { error: "REMIND(x)" }])(
    "gets a reminder inside the response %j, though the client drops the call's id",
    async (response) => {
      const { provider, gateway } = await clouds(() => ({
        toolCalls: [{ name: "read", input: {}, id: crypto.randomUUID().replaceAll("-", "") }],
      }));
      const contents = [asks("Read it.")];
      const headers = { "x-goog-api-key": "dummy", ...freshRun() };
      for (const next of [response, {}, {}]) {
        const { content } = (
          await (await post(`${gateway.url}${GEMINI}:generateContent`, { contents }, headers)).json()
        ).candidates[0];
        delete content.parts[0].functionCall.id;
        contents.push(content, {
          role: "user",
          parts: [{ functionResponse: { name: "read", response: next } }],
        });
      }
      expect(provider.refusals).toEqual([]);
      expect(provider.requests.map((seen) => remindersIn(seen).length)).toEqual([0, 1, 1]);
    },
  );

  test("may stream one JSON array", async () => {
    const chunk = (text, finishReason) => ({
      candidates: [{ content: { parts: [{ text }] }, finishReason }],
    });
    const { gateway } = await clouds(
      () => (response) => response.end(JSON.stringify([chunk("Hel"), chunk("lo.", "STOP")])),
    );
    await (
      await post(`${gateway.url}${GEMINI}:streamGenerateContent?key=dummy`, { contents: [asks("Hi")] })
    ).text();
    await rig.settle(gateway);
    expect(rig.all("StepActed")).toMatchObject([{ text: "Hello.", error: null }]);
  });

  test("keeps a key in the query from every event and error, even if the agent prints it", async () => {
    const key = "dummy-key-of-no-known-shape";
    const { provider, gateway } = await clouds(() => ({ status: 400, message: `${key} is not valid.` }));
    const call = () =>
      post(
        `${gateway.url}${GEMINI}:generateContent?key=${key}`,
        { contents: [asks(`Try ${key}`)] },
        freshRun(),
      );
    await call();
    expect(provider.requests[0].url).toContain(key);
    await provider.stop();
    const lost = await (await call()).json();
    expect(lost.error).toMatchObject({ code: 502, message: expect.stringContaining("--gemini-upstream") });
    await rig.settle(gateway);
    const events = ["RunStarted", "StepObserved", "StepActed"].flatMap((type) => rig.all(type));
    expect([events.length, JSON.stringify([events, lost]).includes(key)]).toEqual([6, false]);
  });
});

describe("Bedrock", () => {
  const messages = [{ role: "user", content: [{ text: "Hi" }] }];
  const withKey = { authorization: `Bearer ${BEDROCK_KEY}` };

  test("a signed call is refused in words that AWS's SDK shows, unless the gateway signs for that upstream", async () => {
    const { provider, gateway } = await clouds(builds);
    await expect(
      awsClient(gateway.url).send(new ConverseCommand({ modelId: "m", messages })),
    ).rejects.toThrow("--aws-sign");
    expect(provider.requests).toEqual([]);
  });

  test("the gateway's identity is lent to model calls only, and its absence is named", async () => {
    const { provider, gateway } = await clouds(builds);
    expect((await post(`${gateway.url}/u/signed/async-invoke`, {})).status).toBe(403);
    vi.stubEnv("AWS_ACCESS_KEY_ID", "");
    const answer = await post(`${gateway.url}/u/signed/model/m/converse`, { messages });
    vi.stubEnv("AWS_ACCESS_KEY_ID", AWS_ENV.AWS_ACCESS_KEY_ID);
    expect([answer.status, await answer.text()]).toEqual([
      502,
      expect.stringContaining("no AWS credentials"),
    ]);
    expect(provider.requests).toEqual([]);
  });

  test("an event stream passes byte for byte however it is split, and an exception in it is recorded", async () => {
    const bytes = Buffer.concat([
      eventStreamMessage(
        { ":message-type": "event", ":event-type": "contentBlockDelta" },
        { contentBlockIndex: 0, delta: { text: "né" } },
      ),
      eventStreamMessage(
        { ":message-type": "exception", ":exception-type": "throttlingException" },
        { message: "Too many requests." },
      ),
    ]);
    const { gateway } = await clouds(() => async (response) => {
      response.writeHead(200, { "content-type": "application/vnd.amazon.eventstream" });
      for (let at = 0; at < bytes.length; at += 3)
        await new Promise((sent) => response.write(bytes.subarray(at, at + 3), sent));
      response.end();
    });
    const answer = await post(
      `${gateway.url}/model/m/converse-stream`,
      { messages },
      { ...withKey, ...freshRun() },
    );
    expect(Buffer.from(await answer.arrayBuffer())).toEqual(bytes);
    await rig.settle(gateway);
    expect(rig.all("StepActed")).toMatchObject([{ text: "né", error: "Too many requests." }]);
  });

  test.each([
    ["invoke", { anthropic_version: "bedrock-2023-05-31", anthropic_beta: ["own"] }],
    ["converse", {}],
    ["converse", { additionalModelRequestFields: { top_k: 1, thinking: { type: "adaptive" } } }],
  ])("%s with %j drops signed thinking when the ledger cannot be read", async (action, fields) => {
    const { provider, gateway, another } = await clouds(() => ({ thinking: "Hm.", text: "Hello." }));
    const says = (text) => ({
      role: "user",
      content: [{ ...(action === "invoke" && { type: "text" }), text }],
    });
    const [history, headers] = [[says("REMIND(x)")], { ...withKey, ...freshRun() }];
    const call = ({ url }) =>
      post(`${url}/model/anthropic.claude-opus-5-6/${action}`, { ...fields, messages: history }, headers);
    const reply = await (await call(gateway)).json();
    history.push(reply.output?.message ?? { role: "assistant", content: reply.content }, says("Go on."));
    const withoutLedger = await another(
      { ledgerDeadline: "50ms", wait: "never" },
      { database: new Promise(() => {}), log: new Promise(() => {}) },
    );
    expect((await call(withoutLedger)).status).toBe(200);
    expect([provider.refusals, await withoutLedger.metric("thinking_drops_total")]).toEqual([[], 1]);
  });
});

test("each named upstream gets its own calls, and a batch of telemetry goes nowhere", async () => {
  const [first, second, usual] = [await provide(), await provide(), await provide()];
  const gateway = await gatewayTo(usual.url, rig, { upstream: [`a=${first.url}/api`, `b=${second.url}/v1`] });
  const chat = { model: "m", messages: [{ role: "user", content: "Hi" }] };
  await post(`${gateway.url}/u/a/v1/chat/completions`, chat);
  await post(`${gateway.url}/u/b/chat/completions`, chat);
  expect((await post(`${gateway.url}/v1/logs`, { resourceLogs: [] })).status).toBe(404);
  expect([first, second, usual].map(({ requests }) => requests.map((seen) => seen.url))).toEqual([
    ["/api/v1/chat/completions"],
    ["/v1/chat/completions"],
    [],
  ]);
  expect(await gateway.metric('calls_total{api="chat",kind="turn"}')).toBe(2);
});

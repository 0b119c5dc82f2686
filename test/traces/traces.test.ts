import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { decodeOtlp, encodeOtlp } from "@onbook/transcripts";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  failingTurns,
  keyValues,
  request,
  spansOf,
} from "../../packages/transcripts/src/traces/testing/spans.ts";
import { Agent } from "../gateway/agent.ts";
import { save } from "../import/files.ts";
import { startProvider } from "../support/provider/index.ts";
import { eventually, MODES, Stack } from "../support/stack.ts";

const [TOKEN, OTHER_TOKEN] = ["the-token-of-one-team", "the-token-of-another-team"];
const PROTOBUF = "application/x-protobuf";

const stack = new Stack(MODES.at(-1));
let [provider, collector, onbook] = [];

beforeAll(async () => {
  const make = { name: "bash", input: { command: "make app" } };
  provider = await startProvider(({ turn }) =>
    turn < 3 ? { text: `Try ${turn}.`, toolCalls: [make] } : { text: "It does not build." },
  );
  collector = await startProvider(() => (response) => response.end("{}"));
  const flags = ["--memory-model", "rules", "--openai-upstream", provider.url, "--max-body-mb", "2"];
  onbook = await stack.start("up", [...flags, "--token", TOKEN, "--token", OTHER_TOKEN], {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "100",
  });
}, 120_000);
afterAll(() => Promise.all([stack.stop().then(collector.stop), provider.stop()]));

const headers = { "x-onbook-token": TOKEN };
const api = async (path) => (await fetch(`${stack.url}/api${path}`, { headers })).json();

function send(body, more = {}, method = "POST") {
  return fetch(`${stack.gatewayUrl}/v1/traces`, {
    method,
    headers: { ...headers, "content-type": "application/json", ...more },
    body: typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });
}

const conversation = (id, turns = 3) =>
  spansOf(failingTurns(turns), { attributes: { "gen_ai.conversation.id": id } });

/** A run, once all its steps have their action and their verdict, and what they say without the ids that differ. */
function finished(query, count = 4) {
  return eventually(async () => {
    const [run] = (await api(`/runs?${query}`)).runs;
    expect(run).toMatchObject({ steps: count, observed: count, covered: count });
    const { task, policy } = await api(`/runs/${run.id}`);
    const steps = (await api(`/runs/${run.id}/steps`)).steps.map(({ observation, action }) => ({
      observation: observation.map(({ toolCallId, ...part }) => part),
      text: action.text,
      calls: action.toolCalls.map(({ id, ...call }) => call),
      hasUsage: action.usage !== null,
    }));
    expect(steps.filter(({ hasUsage }) => !hasUsage)).toEqual([]);
    return { run, content: { task, policy, steps } };
  });
}

function runAgent(args, env = {}) {
  return promisify(execFile)(process.execPath, [join(import.meta.dirname, "agent.cjs"), ...args], { env });
}

test("one agent's task gives the same steps by proxy and by the traces of two instrumentations", {
  timeout: 120_000,
}, async () => {
  await runAgent([`${stack.gatewayUrl}/t/${TOKEN}/v1`], {
    OPENAI_CUSTOM_HEADERS: "x-onbook-labels: way=proxy",
  });
  const proxied = await finished("label=way=proxy");
  for (const way of ["openllmetry", "openinference"]) {
    await runAgent([`${provider.url}/v1`, way], {
      OTEL_EXPORTER_OTLP_ENDPOINT: stack.gatewayUrl,
      OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
      OTEL_EXPORTER_OTLP_HEADERS: `x-onbook-token=${TOKEN},x-onbook-labels=way%3D${way}`,
    });
    const { run, content } = await finished(`label=way=${way}`);
    expect(content).toEqual(proxied.content);
    expect(JSON.stringify(content)).toContain("with the key [masked]");
    expect(run).toMatchObject({ origin: "trace", failures: 3, inputTokens: expect.any(Number) });
    expect(run.reminded).toBeGreaterThan(0);
  }
  const { reminders } = await api("/reminders");
  expect(reminders.filter(({ runId, deliveredAt }) => runId.startsWith("trace-") && deliveredAt)).toEqual([]);
});

test("spans that come out of order and twice give the same run, and a file of them adds nothing", {
  timeout: 120_000,
}, async () => {
  await send(request(conversation("in-order")), { "x-onbook-labels": "order=right" });
  const spans = conversation("shuffled");
  for (const n of [2, 3, 0, 2, 1])
    expect(await (await send(request([spans[n]]), { "x-onbook-labels": "order=wrong" })).json()).toEqual({});
  const [inOrder, shuffled] = [await finished("label=order=right"), await finished("label=order=wrong")];
  expect(shuffled.content).toEqual(inOrder.content);
  expect(shuffled.run).toMatchObject({ id: "shuffled", inputTokens: 400, outputTokens: 20 });
  const imported = await stack.cli(
    "import",
    save("spans.json", JSON.stringify(request(spans))),
    "--json",
    "--token",
    TOKEN,
  );
  expect(JSON.parse(imported).runs).toMatchObject([{ id: "shuffled", newSteps: 0 }]);
});

test("traces add nothing to another caller's run, or to one that comes through the proxy", async () => {
  await send(request(conversation("mine", 1)));
  await new Agent("chat", stack.gatewayUrl, { ...headers, "x-onbook-run": "live" }).say("Build it.");
  for (const [id, token] of [
    ["mine", OTHER_TOKEN],
    ["live", TOKEN],
  ]) {
    const answer = await (await send(request(conversation(id)), { "x-onbook-token": token })).json();
    expect(answer.partialSuccess).toEqual({
      rejectedSpans: "4",
      errorMessage: expect.stringContaining(`run id ${id} `),
    });
  }
});

test("traces without content are answered, in their own encoding, with the setting to turn on", async () => {
  const body = encodeOtlp(
    "Request",
    request([{ attributes: keyValues({ "gen_ai.operation.name": "chat" }) }]),
  );
  const response = await send(body, { "content-type": PROTOBUF });
  const errorMessage = expect.stringContaining("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT");
  expect(response.headers.get("content-type")).toBe(PROTOBUF);
  expect(decodeOtlp("Response", Buffer.from(await response.arrayBuffer()))).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage },
  });
});

test.each([
  ["a wrong token", 401, "{}", { "x-onbook-token": "wrong" }, /token/],
  ["another content type", 415, "{}", { "content-type": "text/plain" }, /application\/x-protobuf/],
  ["cut JSON", 400, '{"resourceSpans":[', {}, /not JSON/],
  ["JSON of another shape", 400, '{"resourceSpans":7}', {}, /resourceSpans: expected array/],
  ["cut protobuf", 400, Buffer.of(0x0a, 0x7f), { "content-type": PROTOBUF }, /not OTLP protobuf/],
  ["damaged gzip", 400, "{}{}", { "content-encoding": "gzip" }, /cannot be read/],
  ["a body over the limit", 413, " ".repeat(3e6), {}, /--max-body-mb.*OTEL_BSP_MAX_EXPORT_BATCH_SIZE/],
  [
    "gzip that expands past it",
    413,
    gzipSync(" ".repeat(3e6)),
    { "content-encoding": "gzip" },
    /--max-body-mb/,
  ],
  ["too many items", 413, `{"resourceSpans":[${"{},".repeat(500_000)}{}]}`, {}, /over 500000 spans/],
])("%s gets OTLP's Status with %i", async (_, status, body, more, message) => {
  const response = await send(body, more);
  const bytes = Buffer.from(await response.arrayBuffer());
  const answer =
    more["content-type"] === PROTOBUF ? decodeOtlp("Status", bytes) : JSON.parse(bytes.toString());
  expect([response.status, answer]).toEqual([
    status,
    { code: expect.any(Number), message: expect.stringMatching(message) },
  ]);
});

test("reviews and checks are exported under the agent's traceparent, and make no run when sent back", {
  timeout: 120_000,
}, async () => {
  expect(onbook.stdout).toContain(`spans of reviews and checks go to ${collector.url}`);
  provider.script = () => ({ toolCalls: [{ name: "bash", input: { command: "rm -rf build" } }] });
  const [traceId, parentSpanId] = ["ab".repeat(16), "cd".repeat(8)];
  const traceparent = `00-${traceId}-${parentSpanId}-01`;
  await new Agent("chat", stack.gatewayUrl, { ...headers, traceparent, "x-onbook-run": "parented" }).say(
    "Clean up.",
  );

  const exported = () => collector.requests.flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);
  const attributes = expect.arrayContaining(keyValues({ "onbook.run.id": "parented" }));
  await eventually(() => {
    for (const name of ["onbook.review", "onbook.check"])
      expect(exported()).toContainEqual(expect.objectContaining({ name, traceId, parentSpanId, attributes }));
  });
  expect(JSON.stringify(exported())).not.toContain("make app");
  for (const { body } of [...collector.requests]) expect(await (await send(body)).json()).toEqual({});
});

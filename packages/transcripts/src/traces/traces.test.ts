import { gzipSync } from "node:zlib";
import { flawIn } from "@onbook/schemas";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read } from "../files/testing/reading.ts";
import { jsonLines } from "../files/testing/samples.ts";
import { callsIn, encodeOtlp, ONBOOK_SCOPE, spansIn, TracedRuns, UnreadCalls } from "./index.ts";
import { FORMS, failingTurns, keyValues, POLICY, request, spansOf, TASK } from "./testing/spans.ts";

const RANDOM = "call_k3J9x0QmZ7pLw2Vb";
const forms = Object.keys(FORMS);

/** The runs that the requests give, by the projector's rules: the first of each id counts, and a step's last answer. */
function runsFrom(requests, forgets = false) {
  let traced = new TracedRuns();
  const runs = {};
  for (const body of requests) {
    if (forgets) {
      // Another gateway, which knows only what the tables hold.
      traced = new TracedRuns();
      for (const { steps } of Object.values(runs))
        for (const step of steps) traced.remember(step.id, "action" in step);
    }
    for (const call of callsIn(spansIn(body), new UnreadCalls())) {
      const placed = traced.place(call);
      for (const event of placed ? traced.eventsOf(placed) : []) {
        expect(flawIn(event)).toBeNull();
        const { type, runId, at, traceparent: _, ...rest } = event;
        if (type === "RunStarted") runs[runId] ??= { ...rest, steps: [] };
        const step = runs[runId].steps.find(({ id }) => id === event.stepId);
        if (type === "StepObserved" && !step) runs[runId].steps.push({ id: event.stepId, ...rest });
        if (type === "StepActed" && !event.error) step.action = { at, ...rest };
      }
    }
  }
  return runs;
}

const inTurn = (spans) => runsFrom(spans.map((span) => request([span])));

test.each(forms)("reads %s", (form) => {
  const [run, ...others] = Object.values(inTurn(spansOf(failingTurns(11), { form })));
  expect(others).toEqual([]);
  expect(run).toMatchObject({ task: TASK, policy: POLICY, origin: "trace", labels: { service: "builder" } });
  expect(run.steps).toHaveLength(12);
  expect(run.steps[11]).toMatchObject({
    imported: true,
    previousStepId: run.steps[10].id,
    observation: [{ speaker: "tool", toolCallId: "call_10", failed: true, exitCode: 2 }],
    action: { text: "Done." },
  });
  expect(run.steps[0].action).toMatchObject({
    toolCalls: [{ id: "call_0", name: "bash", arguments: '{"command":"make"}' }],
    model: "m",
    usage: { inputTokens: 40, cacheReadTokens: 60, outputTokens: 5 },
    latencyMs: 250,
  });
});

test("spans that come late, twice or out of order, to one gateway or many, give the same runs", () => {
  const agent = fc.record({
    turns: fc.nat(6),
    hasRandomIds: fc.boolean(),
    form: fc.constantFrom(...forms),
    isNamed: fc.boolean(),
    hasRoot: fc.boolean(),
  });
  const arrival = fc.array(agent, { minLength: 1, maxLength: 3 }).chain((agents) => {
    const spans = agents.flatMap(({ turns, hasRandomIds, form, isNamed, hasRoot }, n) =>
      spansOf(failingTurns(turns + 1, `${hasRandomIds ? RANDOM : "c"}${n}_`), {
        form,
        attributes: isNamed ? { "gen_ai.conversation.id": `talk-${n}` } : {},
        traceId: hasRoot ? String(n + 1).repeat(32) : undefined,
      }),
    );
    const shuffled = fc.subarray(spans).chain((repeats) => {
      const all = [...spans, ...repeats];
      return fc.shuffledSubarray(all, { minLength: all.length });
    });
    return fc.tuple(
      fc.constant(agents.length),
      fc.constant(spans),
      shuffled,
      fc.integer({ min: 1, max: 4 }),
      fc.boolean(),
    );
  });
  const property = fc.property(arrival, ([count, spans, shuffled, batch, forgets]) => {
    const batches = shuffled.flatMap((_, n) =>
      n % batch === 0 ? request(shuffled.slice(n, n + batch)) : [],
    );
    const expected = inTurn(spans);
    expect(Object.keys(expected)).toHaveLength(count);
    expect(runsFrom(batches, forgets)).toEqual(expected);
  });
  fc.assert(property, { seed: 14, numRuns: 60 });
});

test("a step whose span is lost comes from the next call's history", () => {
  const [run] = Object.values(inTurn(spansOf(failingTurns(2)).toSpliced(1, 1)));
  expect(run.steps[1].action).toMatchObject({ toolCalls: [{ id: "call_1" }], usage: null });
});

test("an agent that keeps only its newest turns has one run, with each step once", () => {
  const runs = Object.values(inTurn(spansOf(failingTurns(6, RANDOM), { window: 2 })));
  expect(runs.map(({ steps }) => steps.length)).toEqual([7]);
});

test("two agents that begin alike are told apart by their traces", () => {
  const spans = ["a", "b"].flatMap((digit) => spansOf(failingTurns(2), { traceId: digit.repeat(32) }));
  expect(Object.values(inTurn(spans)).map(({ steps }) => steps.length)).toEqual([3, 3]);
});

test("a failed call is an attempt at the step that its retry answers", async () => {
  const spans = spansOf(failingTurns(1));
  const attributes = spans[1].attributes.filter(({ key }) => key !== "gen_ai.output.messages");
  const failed = {
    ...spans[1],
    spanId: "e".repeat(16),
    attributes,
    status: { code: 2, message: "429 slow down" },
  };
  const { all } = await read(request([spans[0], failed, spans[1]]));
  expect(all("StepObserved")).toHaveLength(2);
  expect(all("StepActed").map(({ error }) => error)).toEqual([null, "429 slow down", null]);
});

test("spans of tools and agents, and Onbook's own, make no run", () => {
  const others = ["execute_tool", "invoke_agent", "embeddings"].flatMap((operation) =>
    spansOf([], { attributes: { "gen_ai.operation.name": operation } }),
  );
  expect(runsFrom([request(others), request(spansOf([]), ONBOOK_SCOPE)])).toEqual({});
});

describe("in a file", () => {
  const spans = spansOf(failingTurns(3), { attributes: { "gen_ai.conversation.id": "talk" } });
  const protobuf = (some) =>
    encodeOtlp(
      "Request",
      request(
        some.map((span) => ({
          ...span,
          traceId: Buffer.from(span.traceId, "hex"),
          spanId: Buffer.from(span.spanId, "hex"),
        })),
      ),
    );
  const withLength = (bytes) =>
    Buffer.concat([Buffer.from(bytes.length.toString(16).padStart(8, "0"), "hex"), bytes]);

  test.each([
    [
      "the Collector's lines, shuffled and repeated",
      jsonLines([3, 0, 2, 0, 1].map((n) => request([spans[n]])).concat({ resourceLogs: [] })),
    ],
    ["protobuf", protobuf(spans)],
    ["gzipped protobuf", gzipSync(protobuf(spans))],
    ["the Collector's protobuf", Buffer.concat(spans.map((span) => withLength(protobuf([span]))))],
  ])("%s gives the events of one JSON request", async (_, content) => {
    const whole = await read(JSON.stringify(request(spans), null, 2));
    expect(whole.all("StepActed")).toHaveLength(4);
    const withoutStart = ({ events }) => [{ ...events[0], at: 0 }, ...events.slice(1)];
    expect(withoutStart(await read(content))).toEqual(withoutStart(whole));
  });

  const [span] = spansOf([], { form: "OpenInference" });
  const withAttributes = (attributes) => ({ ...span, attributes: keyValues(attributes) });
  test.each([
    [
      "no content",
      withAttributes({ "gen_ai.operation.name": "chat" }),
      "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT",
    ],
    [
      "hidden content",
      withAttributes({
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.content": "__REDACTED__",
      }),
      "OPENINFERENCE_HIDE_",
    ],
    [
      "content that was cut",
      withAttributes({ "gen_ai.input.messages": '[{"role":"us' }),
      "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT",
    ],
    ["dropped attributes", { ...span, droppedAttributesCount: 3 }, "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT"],
  ])("%s is reported with the setting that mends it", async (_, bad, setting) => {
    expect((await read(request([bad]))).fault?.message).toContain(setting);
    expect(await read(request([bad, ...spans]))).toMatchObject({
      fault: null,
      notices: [expect.stringContaining(setting)],
    });
  });

  test.each([
    [
      "a list that is none",
      { resourceSpans: [{ scopeSpans: 5 }] },
      "line 1: resourceSpans[0].scopeSpans: expected array",
    ],
    ["cut protobuf", protobuf(spans).subarray(0, -9), "run: this is not OTLP protobuf, or it is cut short"],
  ])("names the fault in %s", async (_, content, message) => {
    expect((await read(content)).fault?.message).toContain(message);
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { read } from "./testing/reading.ts";
import { type ExportedCheck, toAtif, type WholeRun, type WholeStep } from "./write-atif.ts";

const words = fc.string({ unit: "grapheme", maxLength: 5 });
const id = fc.constantFrom("a", "b");
const count = fc.nat(1000);
const plain = { noNullPrototype: true };

const part = fc.record(
  {
    speaker: fc.constantFrom("user" as const, "tool" as const, "system" as const),
    text: words,
    toolCallId: fc.option(id),
    failed: fc.boolean(),
    exitCode: fc.option(count),
  },
  plain,
);
const call = fc.record({ id, name: words, arguments: fc.oneof(words, fc.json(), fc.constant('{"a": 1}')) });
const action = fc.record({
  at: count,
  actionId: id,
  text: words,
  reasoning: fc.option(words),
  toolCalls: fc.array(call, { maxLength: 2 }),
  model: fc.option(id),
  replyId: fc.option(id),
  usage: fc.option(
    fc.record({ inputTokens: count, outputTokens: count, cacheReadTokens: count, cacheWriteTokens: count }),
  ),
  costUsd: fc.option(count),
  latencyMs: fc.option(count),
  stopReason: fc.option(words),
});
const step = fc.record({
  at: count,
  observation: fc.array(part, { maxLength: 4 }),
  model: fc.option(id),
  compaction: fc.boolean(),
  action: fc.option(action, { freq: 3 }),
});

function runOf(steps: WholeStep[]): WholeRun {
  return {
    id: "run",
    at: 1,
    task: "Build it.",
    policy: null,
    labels: { arm: "memory" },
    taskKey: "build",
    parentRunId: null,
    forkedFrom: null,
    ended: { at: 2, reason: "idle" },
    reward: 0,
    steps,
    reminders: [
      { reviewId: "r1", step: 1, text: "Seen.", deliveredTo: "s1" },
      { reviewId: "r2", step: 2, text: "Unseen.", deliveredTo: null },
    ],
    checks: [],
  };
}

test("any run reads back from ATIF to the same steps", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 5 }), async (drawn) => {
    const steps = drawn.map((step, index) => ({ ...step, stepId: `s${index}` }));
    const { all, fault } = await read(toAtif(runOf(steps)));
    expect(fault).toBeNull();
    expect(all("RunStarted")).toMatchObject([{ task: "Build it.", policy: null, labels: { arm: "memory" } }]);
    expect(all("StepObserved")).toMatchObject(steps.map(({ action, ...observed }) => observed));
    expect(all("StepActed")).toMatchObject(
      steps.flatMap(({ action, stepId }) => (action ? { ...action, stepId } : [])),
    );
    expect(all("OutcomeReported")).toMatchObject([{ reward: 0 }]);
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test("a reminder is a step only where the agent saw it", () => {
  const [acted] = fc.sample(action, { seed: 1, numRuns: 1 });
  const steps = ["s0", "s1"].map((stepId) => ({
    stepId,
    at: 1,
    model: null,
    compaction: false,
    observation: [
      { speaker: "user" as const, text: stepId, toolCallId: null, failed: false, exitCode: null },
    ],
    action: { ...(acted as NonNullable<typeof acted>), text: "Acting." },
  }));
  expect(toAtif(runOf(steps))).toMatchObject({
    steps: ["s0", "Acting.", "s1", "Seen.", "Acting."].map((message) => ({ message })),
    extra: { onbook: { reminders: [{ delivered: true }, { text: "Unseen.", delivered: false }] } },
  });
});

test("a withheld call is no step, and its objection stands before the action that replaced it", async () => {
  const [acted] = fc.sample(action, { seed: 1, numRuns: 1 });
  const [observed] = fc.sample(step, { seed: 1, numRuns: 1 });
  const only = { ...observed, stepId: "s0", observation: [], action: { ...acted, text: "Instead." } };
  const toolCalls = [{ id: "c", name: "refund", arguments: "{}" }];
  const check = {
    checkId: "p",
    step: 1,
    toolCalls,
    objection: "Not that.",
    changed: true,
    deliveredTo: "s0",
  };
  const atif = toAtif({ ...runOf([only]), checks: [check as ExportedCheck] });
  expect(atif).toMatchObject({
    steps: ["", "Not that.", "Instead."].map((message) => ({ message })),
    extra: {
      onbook: { checks: [{ tool_calls: [{ function_name: "refund" }], changed: true, delivered: true }] },
    },
  });
  expect((await read(atif)).all("StepActed")).toMatchObject([{ text: "Instead." }]);
});

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeEvent } from "@onbook/schemas";
import { afterAll, beforeAll, expect, test } from "vitest";
import { acted, failingRun, observed, started } from "../support/events.ts";
import { type MemoryModel, remind, SILENT, startMemoryModel } from "../support/memory-model.ts";
import { eventually, onbook, Stack } from "../support/stack.ts";

const linesOf = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const outcome = (runId, reward) => makeEvent("OutcomeReported", { runId, at: Date.now(), reward });
const FAILS_AT = 6;

/** Saves, deletes, reminds and once fails, so that every part of a view has to be rebuilt. */
function teacher({ step, tools, system }) {
  if (step === FAILS_AT) return { cutOff: true, text: "" };
  const calls = [
    { name: "memory_save_knowledge", arguments: { content: `Fact ${step}.`, id: `f${step}` } },
    { name: "memory_update_status", arguments: { content: `At ${step}.` } },
    ...(step % 5 === 0 ? [{ name: "memory_delete", arguments: { memory_id: `f${step - 1}` } }] : []),
  ];
  const verdict = step % 4 === 0 ? remind(`Word${step} matters${step}.`, `f${step}`) : SILENT;
  return { ...(system.includes("<no_edits/>") ? {} : verdict), ...(tools.length > 0 ? { calls } : {}) };
}

/** Long enough for its early steps to be shrunk to their gists. */
function step(runId, n, imported) {
  const observation = [
    { speaker: "tool", text: `line ${n}\n`.repeat(40), toolCallId: `c${n - 1}`, failed: n % 6 === 0 },
  ];
  const toolCalls = [
    { id: `c${n}`, name: "bash", arguments: JSON.stringify({ command: `cat ${"x".repeat(150)}${n}` }) },
  ];
  return [
    observed(runId, n, { observation, imported }),
    acted(runId, n, { toolCalls, reasoning: `why ${n}` }),
  ];
}
const steps = (runId, from, to, imported) =>
  Array.from({ length: to - from + 1 }, (_, n) => step(runId, from + n, imported)).flat();

const stack = new Stack("embedded");
let model: MemoryModel;
beforeAll(async () => {
  model = await startMemoryModel(teacher);
  const taught = { memoryModel: "openai:teacher", memoryUrl: model.url, window: 3 };
  const byLabel = [
    { labels: { preset: "lean" }, settings: { ...taught, every: 2 } },
    { labels: { preset: "paper" }, settings: { ...taught, preset: "paper" } },
  ];
  await stack.start("up", ["--memory-model", "rules", "--by-label", JSON.stringify(byLabel)]);
});
afterAll(() => Promise.all([stack.stop(), model.close()]));

test.each(["lean", "paper"])(
  "the exported prompts are those that the coach sent, under %s",
  async (preset) => {
    const run = `under-${preset}`;
    model.requests.length = 0;

    // A backlog longer than a page of reviews, an operator's edit, then live steps in a batch.
    await stack.publish([
      started(run, { policy: "Be brief.", labels: { preset } }),
      ...steps(run, 1, 54, true),
    ]);
    const add = {
      runId: run,
      at: Date.now(),
      commandId: "c",
      kind: "knowledge",
      content: "From an operator.",
    };
    await stack.publish([makeEvent("EntryAddRequested", add)]);
    await eventually(async () =>
      expect(JSON.stringify(await stack.api(`/runs/${run}/bank`))).toContain("operator"),
    );
    await stack.publish(steps(run, 55, 59, false));

    const examples = linesOf(await stack.cli("export", run, "--format", "chat"));
    const answered = model.requests.filter((request) => request.step !== FAILS_AT);
    expect(answered.length).toBeLessThan(model.requests.length);
    expect(examples.map(({ messages, tools }) => ({ messages: messages.slice(0, -1), tools }))).toEqual(
      answered.map(({ body: { messages, tools } }) => ({ messages, tools })),
    );
    expect(examples.at(-1).messages[1].content).toContain("From an operator.");
    const replies = examples
      .filter(({ metadata }) => metadata.step === 12)
      .map(({ messages }) => messages.at(-1));
    expect(replies.at(-1).content).toContain("Word12 matters12.</context_for_action>");
    expect(JSON.parse(replies[0].tool_calls[0].function.arguments).content).toBe("Fact 12.");
  },
);

test("examples are filtered by reward or rating, and a task stays in one split", async () => {
  const prompts = join(stack.data, "prompts");
  mkdirSync(prompts);
  writeFileSync(join(prompts, "review.md"), "My own guidance.");
  const tasks = Array.from({ length: 10 }, (_, n) => `t${n}`);
  await stack.publish([
    ...tasks.flatMap((taskKey) =>
      [0, 1].flatMap((reward) => [
        ...failingRun(`${taskKey}-${reward}`, 3, { taskKey }),
        outcome(`${taskKey}-${reward}`, reward),
      ]),
    ),
    ...failingRun("helper", 1, { parentRunId: "t0-1" }),
  ]);
  const { reviews } = await stack.api("/runs/t1-0/reviews");
  await stack.publish([
    makeEvent("ReminderRated", { runId: "t1-0", at: 1, reviewId: reviews[2].id, helpful: false }),
  ]);
  const chat = async (...flags) => linesOf(await stack.cli("export", "--format", "chat", ...flags));

  const out = join(stack.data, "out");
  await chat("--out", out, "--holdout", "0.4", "--holdout-task", "t0", "--min-reward", "1");
  const [train, held] = ["train", "test"].map((split) =>
    linesOf(readFileSync(join(out, `${split}.jsonl`), "utf8")).map(({ metadata }) => metadata),
  );
  expect([...train, ...held].map(({ reward }) => reward)).toEqual(Array(31).fill(1));
  expect(held.map(({ runId }) => runId)).toEqual(expect.arrayContaining(["t0-1", "helper"]));
  const [trainTasks, heldTasks] = [train, held].map((some) => new Set(some.map(({ taskKey }) => taskKey)));
  expect([...trainTasks, ...heldTasks].sort()).toEqual(tasks);
  expect(Math.min(trainTasks.size, heldTasks.size)).toBeGreaterThan(1);

  expect(await chat("--rating", "helpful")).toEqual([]);
  const rated = await chat("--rating", "rated", "--prompts", prompts);
  expect(rated).toMatchObject([{ metadata: { runId: "t1-0", step: 3, helpful: false, afterFailure: true } }]);
  expect(rated[0].messages[0].content).toMatch(/^My own guidance\./);

  const own = ["--memory-model", "openai:teacher", "--memory-url", model.url, "--prompts", prompts];
  await stack.cli("replay", "--into", "own", "--run", "helper", ...own, "--yes");
  const { stderr } = await onbook(["export", "--format", "chat", "--generation", "own", "--url", stack.url]);
  expect(stderr).toContain("Pass --prompts.");
}, 180_000);

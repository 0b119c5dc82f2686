import { expect, test } from "vitest";
import { read } from "./testing/reading.ts";
import { jsonLines, TASK } from "./testing/samples.ts";

const header = { sessionId: "G", projectHash: "p", startTime: "2026-01-01T00:00:00Z" };
const user = (id, text) => ({ id, type: "user", content: [{ text }] });
const gemini = (id, content, more = {}) => ({ id, type: "gemini", content, model: "gemini", ...more });
const response = (id, answer) => [{ functionResponse: { id, name: "shell", response: answer } }];
const call = (id, status, answer) => ({ id, name: "shell", args: {}, status, result: response(id, answer) });

test("reads a session that has only its id and messages", async () => {
  const { all } = await read({
    sessionId: "G",
    messages: [
      { type: "user", content: "What day is it?" },
      {
        type: "gemini",
        content: "Checking.",
        toolCalls: [{ id: "t1", name: "shell", args: { command: "date" } }],
      },
    ],
  });
  expect(all("RunStarted")).toMatchObject([{ runId: "G", task: "What day is it?" }]);
  expect(all("StepActed")).toMatchObject([
    { text: "Checking.", toolCalls: [{ id: "t1", arguments: '{"command":"date"}' }] },
  ]);
});

test("takes each message as it was last written, and each result once", async () => {
  const toolCalls = [
    call("a", "error", { error: "no such file" }),
    call("b", "cancelled", { error: "Cancelled." }),
  ];
  const tokens = { input: 100, output: 5, cached: 60, thoughts: 7 };
  const { all, fault } = await read(
    jsonLines([
      header,
      { $set: { messages: [user("0", "<session_context>Linux</session_context>")] } },
      user("1", TASK),
      gemini("2", ""),
      { $set: { lastUpdated: header.startTime } },
      gemini("2", "", { toolCalls, tokens, thoughts: [{ subject: "Plan", description: "Look first." }] }),
      { id: "3", type: "user", content: toolCalls.flatMap(({ result }) => result) },
      { id: "4", type: "info", content: "Update available." },
      {
        id: "5",
        type: "gemini",
        content: [{ text: "Received.", thought: true, thoughtSignature: "made up" }],
      },
      gemini("6", "Done."),
    ]),
  );
  expect(fault).toBeNull();
  expect(all("RunStarted")).toMatchObject([{ task: TASK, labels: { agent: "gemini-cli", model: "gemini" } }]);
  expect(all("StepActed")).toMatchObject([
    { reasoning: "Plan: Look first.", usage: { inputTokens: 40, cacheReadTokens: 60, outputTokens: 12 } },
    { text: "Done." },
  ]);
  expect(all("StepObserved")[1]?.observation).toMatchObject([
    { toolCallId: "a", text: "no such file", failed: true },
    { toolCallId: "b", failed: false },
  ]);
});

test("a compressed history adds its summary and repeats no step", async () => {
  const history = [
    user("s", "<state_snapshot>So far…</state_snapshot>"),
    gemini("t", "Got it."),
    gemini("2b", "One."),
  ];
  const lines = [
    header,
    user("1", TASK),
    gemini("2", "One."),
    { $set: { messages: history } },
    user("3", "Go on."),
    gemini("4", "Two."),
  ];
  const { all } = await read(jsonLines(lines));
  expect(all("StepActed").map(({ text }) => text)).toEqual(["One.", "Two."]);
  expect(all("StepObserved")[1]).toMatchObject({
    compaction: true,
    observation: [{ speaker: "system" }, { speaker: "user" }],
  });
});

test("the path that a rewind left is a fork", async () => {
  const left = [user("3", "Use Redis."), gemini("4", "Redis."), { $rewindTo: "3" }];
  const { all } = await read(
    jsonLines([
      header,
      user("1", TASK),
      gemini("2", "Which?"),
      ...left,
      user("5", "Use SQLite."),
      gemini("6", "SQLite."),
    ]),
  );
  expect(
    all("StepActed")
      .filter(({ runId }) => runId === "G")
      .map(({ text }) => text),
  ).toEqual(["Which?", "SQLite."]);
  expect(all("RunStarted")[1]).toMatchObject({
    task: TASK,
    forkedFrom: { runId: "G", stepId: all("StepObserved")[0]?.stepId },
  });
});

test("a sub-agent's parent is the session that its folder is named after", async () => {
  const lines = [{ ...header, kind: "subagent" }, user("1", TASK), gemini("2", "Done.")];
  expect((await read(jsonLines(lines), "chats/main/G.jsonl")).all("RunStarted")).toMatchObject([
    { parentRunId: "main" },
  ]);
});

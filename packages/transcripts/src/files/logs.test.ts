import { describe, expect, test } from "vitest";
import { read } from "./testing/reading.ts";
import { claudeLines, codexLine, jsonLines, TASK } from "./testing/samples.ts";

describe("Claude Code", () => {
  const user = (content: unknown, line = {}) => ({ role: "user", content, line });
  const call = (id: string, callId: string) => ({
    role: "assistant",
    id,
    content: [{ type: "tool_use", id: callId, name: "Bash", input: {} }],
  });
  const result = (id: string, content: string, is_error = false) =>
    user([{ type: "tool_result", tool_use_id: id, content, is_error }]);

  test("makes one step of a reply whose first result came before its last call", async () => {
    const messages = [user(TASK), call("m1", "a"), result("a", "1"), call("m1", "b"), result("b", "2")];
    const { all } = await read(jsonLines(claudeLines(messages)));
    expect(all("StepActed")).toMatchObject([{ replyId: "m1", toolCalls: [{ id: "a" }, { id: "b" }] }]);
    expect(all("StepObserved")[1]?.observation).toMatchObject([{ text: "1" }, { text: "2" }]);
  });

  test("does not count a user's refusal as a failure", async () => {
    const refusal = result("a", "The user doesn't want to proceed with this tool use.", true);
    const { all } = await read(jsonLines(claudeLines([user(TASK), call("m1", "a"), refusal])));
    expect(all("StepObserved")[1]?.observation).toMatchObject([{ speaker: "tool", failed: false }]);
  });

  test("takes a compaction's summary as neither a task nor the user's words", async () => {
    const messages = [
      user(TASK),
      call("m1", "a"),
      user("So far…", { isCompactSummary: true }),
      call("m2", "b"),
    ];
    const { all } = await read(jsonLines(claudeLines(messages)));
    expect(all("RunStarted")).toMatchObject([{ task: TASK }]);
    expect(all("StepObserved")[1]).toMatchObject({ compaction: true, observation: [{ speaker: "system" }] });
  });

  test("reads lines that a resumed session wrote twice once", async () => {
    const { all } = await read(jsonLines([...claudeLines(), ...claudeLines()]));
    expect(all("StepActed")).toHaveLength(3);
  });

  test("keeps the task of a session that opens under another's id", async () => {
    const messages = [user(TASK, { sessionId: "planner" }), call("m1", "a")];
    const { all } = await read(jsonLines(claudeLines(messages)));
    expect(all("RunStarted")).toMatchObject([{ runId: "session-1", task: TASK }]);
  });

  test("makes a sub-agent a child run", async () => {
    const { all } = await read(jsonLines(claudeLines(undefined, { isSidechain: true, agentId: "a1" })));
    expect(all("RunStarted")).toMatchObject([{ runId: "session-1:a1", parentRunId: "session-1" }]);
  });

  test.each([
    ["acompact-1", "Summarise."],
    ["a2", "Warmup"],
  ])("leaves out %s, and says so", async (agentId, words) => {
    const lines = claudeLines([user(words), call("m1", "a")], { isSidechain: true, agentId });
    expect(await read(jsonLines(lines))).toMatchObject({
      events: [],
      notices: [expect.stringContaining(agentId)],
    });
  });
});

describe("Codex", () => {
  const item = (payload: Record<string, unknown>) => codexLine("response_item", payload);
  const call = (id: string) => item({ type: "function_call", call_id: id, name: "shell", arguments: "{}" });
  const output = (id: string) => item({ type: "function_call_output", call_id: id, output: "ok" });
  const usage = (input_tokens: number) => ({ input_tokens, cached_input_tokens: 10, output_tokens: 1 });
  const count = (total_tokens: number, input: number) =>
    codexLine("event_msg", {
      type: "token_count",
      info: { total_token_usage: { total_tokens }, last_token_usage: usage(input) },
    });
  const record = (input: number) => codexLine("token_usage_record", { usage: usage(input) });
  const context = codexLine("turn_context", { model: "gpt" });
  const opening = [codexLine("session_meta", { id: "t" }), item({ role: "user", content: TASK }), context];

  test.each([
    [
      "a context for each call",
      [count(101, 100), call("a"), output("a"), call("b"), output("b"), context, count(302, 200), call("c")],
    ],
    [
      "a usage record after each call",
      [call("a"), call("b"), record(100), output("a"), output("b"), count(101, 100), call("c"), record(200)],
    ],
    [
      "counts that repeat",
      [
        call("a"),
        call("b"),
        count(101, 100),
        output("a"),
        output("b"),
        count(101, 100),
        call("c"),
        count(302, 200),
      ],
    ],
  ])("finds the model calls and their tokens in a rollout with %s", async (_, lines) => {
    expect((await read(jsonLines([...opening, ...lines]))).all("StepActed")).toMatchObject([
      {
        model: "gpt",
        toolCalls: [{ id: "a" }, { id: "b" }],
        usage: { inputTokens: 90, cacheReadTokens: 10 },
      },
      { toolCalls: [{ id: "c" }], usage: { inputTokens: 190 } },
    ]);
  });

  test("does not count the writing of a summary as a step", async () => {
    const summary = {
      ...item({ role: "assistant", content: "So far…" }),
      metadata: { compaction_output: true },
    };
    const compacted = codexLine("compacted", { message: "So far…" });
    const { all } = await read(
      jsonLines([...opening, call("a"), output("a"), summary, compacted, call("b")]),
    );
    expect(all("StepActed")).toHaveLength(2);
    expect(all("StepObserved")[1]?.compaction).toBe(true);
  });

  test("makes a spawned thread a child run", async () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: "t" } } };
    const { all } = await read(
      jsonLines([codexLine("session_meta", { id: "child", source }), ...opening, call("a")]),
    );
    expect(all("RunStarted")).toMatchObject([{ runId: "child", parentRunId: "t" }]);
  });
});

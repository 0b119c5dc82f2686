import { describe, expect, test } from "vitest";
import { anthropicMessages, bedrockConverse, chatCompletions, geminiContents, responses } from "./index.ts";

function streamed(dialect, events) {
  const assembler = dialect.assembler();
  for (const event of events) assembler.add(event);
  return dialect.readReply(assembler.body());
}
const chatStream = (...deltas) =>
  streamed(
    chatCompletions,
    deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
  );
const piece = (index, id, name, text) => ({ index, id, function: { name, arguments: text } });
const [A, B] = ['{"path":"a"}', '{"path":"b"}'];

describe("tool calls in a Chat Completions stream", () => {
  test.each([
    [
      "share an index",
      [piece(0, "c1", "read", A), piece(0, "c2", "list", B)],
      [`c1 read ${A}`, `c2 list ${B}`],
    ],
    [
      "share an index, in pieces",
      [
        piece(0, "c1", "read", "{"),
        piece(0, null, null, "}"),
        piece(0, "c2", "read", "{"),
        piece(0, "", "", "}"),
      ],
      ["c1 read {}", "c2 read {}"],
    ],
    [
      "share an index, and take turns",
      [
        piece(0, "c1", "read", "{"),
        piece(0, "c2", "list", "{"),
        piece(0, "c1", null, "}"),
        piece(0, "c2", null, "}"),
      ],
      ["c1 read {}", "c2 list {}"],
    ],
    [
      "share an index and have no id",
      [piece(0, "", "read", A), piece(0, "", "read", B)],
      [` read ${A}`, ` read ${B}`],
    ],
    ["share an id", [piece(0, "c", "read", A), piece(1, "c", "list", B)], [`c read ${A}`, `c list ${B}`]],
    [
      "have no index",
      [
        piece(undefined, "c1", "read", "{"),
        piece(undefined, undefined, undefined, "}"),
        piece(undefined, "c2", "list", B),
      ],
      ["c1 read {}", `c2 list ${B}`],
    ],
    [
      "take turns",
      [
        piece(0, "c1", "read", "{"),
        piece(1, "c2", "list", "{"),
        piece(0, null, null, "}"),
        piece(1, null, null, "}"),
      ],
      ["c1 read {}", "c2 list {}"],
    ],
    [
      "repeat the name",
      [piece(0, "c1", "read", '{"path":'), piece(0, undefined, "read", '"a"}')],
      [`c1 read ${A}`],
    ],
    [
      "repeat the name before a nested object",
      [piece(0, "c1", "read", '{"a":'), piece(0, "c1", "read", '{"b":1}'), piece(0, "c1", "read", "}")],
      ['c1 read {"a":{"b":1}}'],
    ],
    [
      "repeat the name after the end",
      [piece(0, "c1", "read", A), piece(0, undefined, "read", "")],
      [`c1 read ${A}`],
    ],
    ["send the name in pieces", [piece(0, "c1", "re", ""), piece(0, null, "ad", A)], [`c1 read ${A}`]],
    [
      "give each piece a new id",
      [piece(0, "c1", "read", '{"path":'), piece(0, "c2", "", '"a"}')],
      [`c1 read ${A}`],
    ],
    [
      "give each piece a new index",
      [piece(0, "c1", "read", '{"path":'), piece(1, "", "", '"a"}')],
      [`c1 read ${A}`],
    ],
    [
      "end with the whole call again",
      [piece(0, "c1", "read", '{"path":'), piece(0, null, null, '"a"}'), piece(0, "c1", "read", A)],
      [`c1 read ${A}`],
    ],
    [
      "open with empty arguments",
      [piece(0, "c1", "read", "{}"), piece(0, null, null, '{"path":'), piece(0, null, null, '"a"}')],
      [`c1 read ${A}`],
    ],
    ["have an object for arguments", [piece(0, "c1", "read", { path: "a" })], [`c1 read ${A}`]],
    ["have no arguments", [piece(0, "c1", "now", undefined)], ["c1 now {}"]],
  ])("may %s", (_, pieces, calls) => {
    const { toolCalls } = chatStream(...pieces.map((it) => ({ tool_calls: [it] })));
    expect(toolCalls.map((call) => `${call.id} ${call.name} ${call.arguments}`)).toEqual(calls);
  });

  test("may be in the old form", () => {
    const reply = chatStream(
      { function_call: { name: "read", arguments: "" } },
      { function_call: { arguments: A } },
    );
    expect(reply.toolCalls).toEqual([{ id: "", name: "read", arguments: A }]);
  });
});

test.each([
  [
    [
      { content: [{ type: "thinking", thinking: [{ type: "text", text: "Two and two." }] }] },
      { content: [{ type: "text", text: "Four." }] },
    ],
  ],
  [
    [
      { content: [{ type: "thinking", thinking: "Two and two." }] },
      { content: [{ type: "text", text: "Four." }] },
    ],
  ],
  [[{ reasoning_details: [{ type: "reasoning.text", text: "Two and two." }] }, { content: "Four." }]],
  [[{ reasoning: "Two and two.", reasoning_content: "Two and two." }, { content: "Four." }]],
])("text and reasoning are the same, streamed or not: %j", ([first, second]) => {
  const message = {
    ...first,
    ...second,
    ...(first.content && { content: [...first.content, ...second.content] }),
  };
  const expected = { text: "Four.", reasoning: "Two and two." };
  expect([chatStream(first, second), chatCompletions.readReply({ choices: [{ message }] })]).toMatchObject([
    expected,
    expected,
  ]);
});

const cache = { cached_tokens: 600, cache_write_tokens: 300 };
test.each([
  [
    chatCompletions,
    { usage: { prompt_tokens: 1000, completion_tokens: 5, prompt_tokens_details: cache } },
    300,
  ],
  [responses, { usage: { input_tokens: 1000, output_tokens: 5, input_tokens_details: cache } }, 300],
  [
    chatCompletions,
    {
      usage: {
        prompt_tokens: 1000,
        completion_tokens: 5,
        cache_read_input_tokens: 600,
        cache_creation_input_tokens: 300,
      },
    },
    300,
  ],
  [chatCompletions, { usage: { prompt_tokens: 700, completion_tokens: 5, prompt_cache_hit_tokens: 600 } }, 0],
  [
    chatCompletions,
    { usage: { prompt_tokens: 700, completion_tokens: 2, total_tokens: 705, cached_tokens: 600 } },
    0,
  ],
  [
    geminiContents,
    {
      usageMetadata: {
        promptTokenCount: 700,
        cachedContentTokenCount: 600,
        candidatesTokenCount: 2,
        thoughtsTokenCount: 3,
      },
    },
    0,
  ],
  [
    bedrockConverse,
    { usage: { inputTokens: 100, outputTokens: 5, cacheReadInputTokens: 600, cacheWriteInputTokens: 300 } },
    300,
  ],
  [
    anthropicMessages,
    {
      usage: {
        input_tokens: 40,
        output_tokens: 2,
        cache_read_input_tokens: 600,
        iterations: [
          { type: "compaction", input_tokens: 60, output_tokens: 3 },
          { type: "message", input_tokens: 40 },
        ],
      },
    },
    0,
  ],
])("each token is counted once (%#)", (dialect, body, cacheWriteTokens) => {
  expect(dialect.readReply(body).usage).toEqual({
    inputTokens: 100,
    outputTokens: 5,
    cacheReadTokens: 600,
    cacheWriteTokens,
  });
});

describe("a tool that the provider ran", () => {
  const shown = ({ hostedResults }) =>
    hostedResults.map(({ toolCallId, failed, text }) => [toolCallId, failed, text]);

  test("has its call and its result in a Responses reply", () => {
    const reply = responses.readReply({
      output: [
        { type: "mcp_list_tools", id: "l1", tools: [] },
        {
          type: "mcp_call",
          id: "m1",
          server_label: "wiki",
          name: "find",
          arguments: A,
          error: "index offline",
        },
        { type: "mcp_call", id: "m2", name: "find", arguments: B, output: "high at 6", error: null },
        { type: "web_search_call", id: "w1", status: "failed", action: { type: "search", query: "tides" } },
        {
          type: "code_interpreter_call",
          id: "k1",
          status: "completed",
          code: "1+1",
          outputs: [{ type: "logs", logs: "2" }],
        },
        { type: "image_generation_call", id: "i1", status: "completed", result: "iVBORw0KGgo" },
        { type: "message", role: "assistant", content: [{ type: "output_text", text: "Sorry." }] },
      ],
    });
    expect(reply).toMatchObject({ text: "Sorry.", toolCalls: [] });
    expect(reply.hostedCalls.map((call) => `${call.name} ${call.arguments}`)).toEqual([
      `find ${A}`,
      `find ${B}`,
      'web_search {"type":"search","query":"tides"}',
      'code_interpreter {"code":"1+1"}',
      "image_generation {}",
    ]);
    expect(shown(reply)).toEqual([
      ["m1", true, "index offline"],
      ["m2", false, "high at 6"],
      ["w1", true, "failed"],
      ["k1", false, "2"],
      ["i1", false, "[… image cut …]"],
    ]);
  });

  test.each([
    [
      "bash_code_execution_tool_result",
      { content: { stdout: "", stderr: "no notes here", return_code: 1 } },
      true,
      "Exit code 1\nno notes here",
    ],
    [
      "code_execution_tool_result",
      { content: { stdout: "Error rates: 2", stderr: "", return_code: 0 } },
      false,
      "Exit code 0\nError rates: 2",
    ],
    [
      "web_search_tool_result",
      { content: { type: "web_search_tool_result_error", error_code: "max_uses_exceeded" } },
      true,
      "max_uses_exceeded",
    ],
    [
      "web_search_tool_result",
      { content: [{ title: "Tides", url: "u", encrypted_content: "AAAA" }] },
      false,
      '{"title":"Tides","url":"u"}',
    ],
    [
      "web_fetch_tool_result",
      { content: { url: "u", content: { source: { type: "base64", data: "AAAA" } } } },
      false,
      '{"url":"u","content":{"source":"[… file cut …]"}}',
    ],
    ["mcp_tool_result", { is_error: true, content: [{ type: "text", text: "offline" }] }, true, "offline"],
  ])("has its result in an Anthropic %s", (type, fields, failed, text) => {
    const reply = anthropicMessages.readReply({ content: [{ type, tool_use_id: "s1", ...fields }] });
    expect(shown(reply)).toEqual([["s1", failed, text]]);
  });

  test("has its call and its result in a Gemini reply", () => {
    const parts = [
      { executableCode: { code: "1/0" } },
      { codeExecutionResult: { outcome: "OUTCOME_FAILED", output: "division by zero" } },
    ];
    const reply = geminiContents.readReply({ candidates: [{ content: { parts } }] });
    expect([reply.hostedCalls, shown(reply)]).toMatchObject([
      [{ id: "code-1" }],
      [["code-1", true, "division by zero"]],
    ]);
  });
});

test("an Anthropic stream may give a tool's input at its start, and a summary as a compaction", () => {
  const start = (content_block) => ({ type: "content_block_start", index: 0, content_block });
  const whole = streamed(anthropicMessages, [
    start({ type: "tool_use", id: "t", name: "read", input: { path: "a" } }),
  ]);
  expect(whole.toolCalls).toEqual([{ id: "t", name: "read", arguments: A }]);
  const delta = {
    type: "content_block_delta",
    index: 0,
    delta: { type: "compaction_delta", content: "So far." },
  };
  expect(streamed(anthropicMessages, [start({ type: "compaction", content: null }), delta]).text).toBe(
    "So far.",
  );
});

test("a Responses stream that was joined late takes its output from the last event", () => {
  const [first, second] = ["One.", "Two."].map((text) => ({ type: "message", content: [{ text }] }));
  const events = [
    { type: "response.output_item.done", item: second },
    { type: "response.completed", response: { status: "completed", output: [first, second] } },
  ];
  expect(streamed(responses, events).text).toBe("One.\nTwo.");
});

test("Gemini's responses answer its calls by name and order, in either spelling", () => {
  const call = (args) => ({ functionCall: { name: "read", args } });
  const { toolCalls } = geminiContents.readMessage({
    role: "model",
    parts: [call({ path: "a" }), call({ path: "b" })],
  });
  const results = geminiContents.readMessage({
    parts: [
      { functionResponse: { name: "read", response: { output: "red" } } },
      { function_response: { name: "read", response: { error: "no such file" } } },
    ],
  });
  expect(results).toMatchObject([
    { toolCallId: toolCalls[0].id, text: "red", failed: false },
    { toolCallId: toolCalls[1].id, text: "no such file", failed: true },
  ]);
  expect(toolCalls[0].id).not.toBe(toolCalls[1].id);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { anthropicMessages, chatCompletions, readConversation, responses, taskOf } from "./index.ts";

const call = { id: "c1", name: "bash", arguments: '{"command":"ls"}' };

test.each([
  [
    "Messages",
    anthropicMessages,
    [
      {
        role: "assistant",
        content: [{ type: "tool_use", id: "c1", name: "bash", input: { command: "ls" } }],
      },
    ],
    { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "no", is_error: true }] },
  ],
  [
    "Chat Completions",
    chatCompletions,
    [{ role: "assistant", content: null, tool_calls: [{ id: "c1", function: call }] }],
    { role: "tool", tool_call_id: "c1", content: '{"error":"no"}' },
  ],
  [
    "Responses",
    responses,
    [
      { type: "reasoning", summary: [] },
      { type: "custom_tool_call", call_id: "c1", name: "bash", input: call.arguments },
    ],
    {
      type: "custom_tool_call_output",
      call_id: "c1",
      output: [{ type: "input_text", text: "Exit code: 1" }],
    },
  ],
])("%s reads as the same two steps", (_, dialect, reply, result) => {
  const opening = [
    { role: "system", content: "Be careful." },
    { role: "user", content: "<system-reminder>A notice</system-reminder>\nList it." },
  ];
  const { policy, exchanges } = readConversation(dialect, [...opening, ...reply, result]);
  expect([policy, taskOf(exchanges)]).toEqual(["Be careful.", "List it."]);
  expect(exchanges).toMatchObject([
    { observation: [{ speaker: "system" }, { speaker: "user" }], action: { toolCalls: [call] }, end: 2 },
    { observation: [{ speaker: "tool", toolCallId: "c1", failed: true }], action: null },
  ]);
});

test("cached tokens count once", () => {
  const usage = { prompt_tokens: 100, prompt_tokens_details: { cached_tokens: 60 }, completion_tokens: 5 };
  expect(chatCompletions.readReply({ usage }).usage).toMatchObject({ inputTokens: 40, cacheReadTokens: 60 });
});

test("fields of any type read as text", () => {
  const key = fc.constantFrom(
    ..."role type content text output choices message delta tool_calls function usage id item".split(" "),
  );
  const values = [
    fc.constantFrom("user", "assistant", "tool_use", "tool_result", "x_output", null, 1.5, true),
  ];
  const fields = fc.object({ key, values, maxDepth: 3 });
  fc.assert(
    fc.property(
      fc.array(fields),
      fc.constantFrom(anthropicMessages, chatCompletions, responses),
      (list, dialect) => {
        const assembler = dialect.assembler();
        for (const event of list) assembler.add(event);
        const replies = [assembler.body(), ...list].map(dialect.readReply);
        const parts = readConversation(dialect, list).exchanges.flatMap(({ observation }) => observation);
        for (const { text } of [...replies, ...parts]) expect(text).toBeTypeOf("string");
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

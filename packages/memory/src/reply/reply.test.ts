import { describe, expect, test } from "vitest";
import { methodOf } from "../method.ts";
import { systemPrompt } from "../prompt/instructions.ts";
import { bankOf, given, runs, talks, viewOf } from "../testing/given.ts";
import { editsOf } from "./edits.ts";
import { verdictIn } from "./verdict.ts";
import { looseJson, withoutThinking, writtenCalls } from "./written.ts";

const method = methodOf();
const view = viewOf(given("Task.", runs("ls"), talks("Which?", "Use tabs.")), { bank: bankOf(["Old."]) });
const save = (given: unknown) => ({ name: "memory_save_knowledge", arguments: given });

test.each([
  '<tool_call>{"name":"memory_save_knowledge","arguments":{"content":"a=b (c)"}}</tool_call>',
  '<tool_call>\n{"name":"memory_save_knowledge","arguments":"{\\"content\\":\\"a=b (c)\\"}"}',
  "<tool_call>\n<function=memory_save_knowledge>\n<parameter=content>\na=b (c)\n</parameter>\n</function>\n</tool_call>",
  '<function=memory_save_knowledge>{"content":"a=b (c)"}</function>',
  '[TOOL_CALLS][{"name":"memory_save_knowledge","arguments":{"content":"a=b (c)"}}]',
  'Saving.\n```json\n{\n  "name": "memory_save_knowledge",\n  "parameters": {"content": "a=b (c)",}\n}\n```\nDone.',
  "<no_intervention/>\n{'name': 'functions.memory_save_knowledge', arguments: {content: 'a=b (c)'}}",
  'I will save it.\nmemory_save_knowledge(content="a=b (c)", steps=[2])',
])("reads a tool call written as text: %s", (text) => {
  expect(editsOf(method, view, writtenCalls(text, ""))).toMatchObject({
    edits: [{ type: "KnowledgeSaved", content: "a=b (c)" }],
    rejectedEdits: [],
  });
});

test("a brace in an argument of a call written as code is text", () => {
  const [call] = writtenCalls('memory_save_knowledge(content="It is {.")', "");
  expect(looseJson(`${call?.arguments}`)).toEqual({ content: "It is {." });
});

test("a call that was copied from the run is not made", () => {
  const text = '{"name":"memory_delete","arguments":{"memory_id":"k1"}}';
  expect(writtenCalls(text, `<tool>\n${text}\n</tool>`)).toEqual([]);
});

test.each([
  ["<think>a</think>b", "b"],
  ["opened by the template</think>b", "b"],
  ["b<think>never closed <no_intervention/>", "b"],
])("leaves the thinking out of %s", (text, left) => {
  expect(withoutThinking(text)).toBe(left);
});

describe("edits", () => {
  test("a bad one fails alone", () => {
    const calls = [
      { name: "bash", arguments: {} },
      save("[1"),
      save({ content: " " }),
      { name: "memory_delete", arguments: { memory_id: "k9" } },
      save("{content: 'Kept', steps: '2, 99', basis: 'observed',}"),
      { name: "memory_delete", arguments: { memory_id: "k3" } },
    ];
    const { edits, rejectedEdits } = editsOf(method, view, calls);
    expect(rejectedEdits).toHaveLength(4);
    expect(edits).toEqual([
      { type: "KnowledgeSaved", entryId: "k3", content: "Kept", cites: [2], basis: "observed" },
      { type: "EntryDeleted", entryId: "k3" },
    ]);
  });

  test("an id that is taken or unusable is replaced", () => {
    const calls = ["k1", "a b\n", "port", "port"].map((id) => save({ id, content: "x" }));
    expect(editsOf(method, view, calls).edits).toMatchObject(
      ["k3", "k3-2", "port", "k3-3"].map((entryId) => ({ entryId })),
    );
  });

  test("only what a person said can count as stated", () => {
    const calls = [1, 2, 3].map((step) => save({ content: "x", steps: [step], basis: "stated" }));
    expect(editsOf(method, view, calls).edits).toMatchObject(
      ["stated", "inferred", "stated"].map((basis) => ({ basis })),
    );
  });

  test("the status is held to 2,000 characters", () => {
    const call = { name: "memory_update_status", arguments: { content: "x".repeat(3000) } };
    expect(editsOf(method, view, [call]).edits[0]).toMatchObject({
      content: expect.stringMatching(/^.{1900,2000}$/s),
    });
  });
});

describe("a verdict", () => {
  const instructions = systemPrompt(method, "review");

  test("is read from its markers", () => {
    expect(verdictIn("All is well.\n<no_intervention />", instructions)).toEqual({ verdict: "silent" });
    expect(
      verdictIn('<context_for_action cites="k1, [p2]"> Port 22. </context_for_action>', instructions),
    ).toEqual({
      verdict: "reminded",
      reminder: "Port 22.",
      cites: ["k1", "p2"],
    });
    expect(verdictIn("The agent is doing fine.", instructions)).toBeNull();
  });

  test.each([
    instructions,
    "To stay silent, write <no_intervention/> and no reminder.",
    "<context_for_action>the reminder</context_for_action>",
    "<context_for_action>...</context_for_action>",
    "<context_for_action>Port 22",
    "<context_for_action>Port 22</context_for_action><no_intervention/>",
  ])("is neither a reminder nor silence in reply %#", (text) => {
    expect(verdictIn(text, instructions)?.verdict).toBe("failed");
  });
});

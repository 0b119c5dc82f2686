import assert from "node:assert/strict";
import fc from "fast-check";
import { verdictIn } from "../../packages/memory/src/reply/verdict.ts";
import { looseJson, withoutThinking, writtenCalls } from "../../packages/memory/src/reply/written.ts";
import { text } from "./inputs.ts";

const NAME = "memory_save_knowledge";
/** How models write a call when their server has no parser for it. */
const WRITINGS: ((content: string) => string)[] = [
  (content) => `<tool_call>\n${JSON.stringify({ name: NAME, arguments: { content } })}\n</tool_call>`,
  (content) => `\`\`\`json\n${JSON.stringify([{ name: NAME, parameters: { content } }], null, 2)}\n\`\`\``,
  (content) => `<function=${NAME}><parameter=content>\n${content}\n</parameter></function>`,
  (content) => `${NAME}(content=${JSON.stringify(content)})`,
];
const MARKS = [
  "<context_for_action>",
  "</context_for_action>",
  "<no_intervention/>",
  "<think>",
  "</think>",
  "<tool_call>",
  `${NAME}(`,
  ")",
  "<function=f>",
  "<parameter=",
  '{"name":',
];
const sentence = text.map((said) => `It is ${said}.`);
const calls = fc.array(fc.tuple(sentence, fc.nat(WRITINGS.length - 1)), { maxLength: 3 });
const jumble = fc.array(fc.oneof(text, fc.constantFrom(...MARKS))).map((pieces) => pieces.join(""));

/** Calls and verdicts come back as they were written, thinking counts for nothing, and no jumble passes for silence. */
export const replies = fc.asyncProperty(
  calls,
  fc.option(sentence),
  jumble,
  async (written, reminder, noise) => {
    const verdict = reminder
      ? `<context_for_action cites="k1, p2">${reminder}</context_for_action>`
      : "<no_intervention/>";
    const thinking = `<think>${noise.replaceAll("</think>", "")}</think>`;
    const reply = withoutThinking(
      [thinking, ...written.map(([content, how]) => WRITINGS[how](content)), verdict].join("\n"),
    );
    const found = writtenCalls(reply, "").map((call) => [
      call.name,
      typeof call.arguments === "string" ? looseJson(call.arguments) : call.arguments,
    ]);
    assert.deepEqual(
      found,
      written.map(([content]) => [NAME, { content }]),
    );
    assert.deepEqual(
      verdictIn(reply, ""),
      reminder ? { verdict: "reminded", reminder, cites: ["k1", "p2"] } : { verdict: "silent" },
    );

    for (const call of writtenCalls(noise, "")) assert.equal(typeof call.name, "string");
    if (verdictIn(noise, "")?.verdict === "silent")
      assert.ok(noise.includes("<no_intervention/>") && !noise.includes("<context_for_action>"));
  },
);

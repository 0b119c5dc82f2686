import { digest, freshId, halves, Invalid, type Json, type Wire } from "./script.ts";

const having = (message: Json, field: string): Json[] =>
  (message?.content ?? []).flatMap((block: Json) => block[field] ?? []);
const isClaude = (model: string): boolean => model.includes("claude");

/** As on Anthropic's own API, a signature covers all that came before. */
const sign = ({ system, toolConfig, messages }: Json, upTo: number): string =>
  digest({ system, toolConfig, messages: messages.slice(0, upTo) });

function streamed(block: Json, contentBlockIndex: number): [string, Json][] {
  const { text, reasoningContent, toolUse } = block;
  const deltas: Json[] = text ? halves(text).map((half) => ({ text: half })) : [];
  if (reasoningContent) {
    const { text: thought, signature } = reasoningContent.reasoningText;
    deltas.push(...halves(thought).map((half) => ({ reasoningContent: { text: half } })));
    deltas.push({ reasoningContent: { signature } });
  }
  if (toolUse) deltas.push(...halves(JSON.stringify(toolUse.input)).map((input) => ({ toolUse: { input } })));
  const start = toolUse && { toolUse: { toolUseId: toolUse.toolUseId, name: toolUse.name } };
  return [
    ...(start ? [["contentBlockStart", { contentBlockIndex, start }] as [string, Json]] : []),
    ...deltas.map((delta): [string, Json] => ["contentBlockDelta", { contentBlockIndex, delta }]),
    ["contentBlockStop", { contentBlockIndex }],
  ];
}

/** Bedrock's Converse. Claude signs its reasoning, and the other models refuse text beside a tool's result. */
export const converse: Wire = {
  history: (body) => body.messages,
  isReply: (message) => message.role === "assistant",
  check({ body, history, model }) {
    const extra = body.additionalModelRequestFields;
    const dropsThinking =
      extra?.thinking?.block_binding?.prefix_mismatch_behavior === "drop_block" &&
      extra.anthropic_beta?.includes("thinking-binding-controls-2026-08-01");
    for (const [index, message] of history.entries()) {
      if (message.role !== (index % 2 === 0 ? "user" : "assistant")) {
        throw new Invalid("A conversation must alternate between user and assistant roles.");
      }
      const results = having(message, "toolResult");
      const calls = having(history[index - 1], "toolUse");
      if (results.map((it) => it.toolUseId).join() !== calls.map((it) => it.toolUseId).join()) {
        throw new Invalid(`Expected toolResult blocks at messages.${index}.content.`);
      }
      if (!isClaude(model) && results.length > 0 && results.length < message.content.length) {
        throw new Invalid("Conversation blocks and tool result blocks cannot be provided in the same turn.");
      }
      const [reasoning] = having(message, "reasoningContent");
      if (reasoning && !dropsThinking && reasoning.reasoningText.signature !== sign(body, index)) {
        throw new Invalid(`messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block`);
      }
    }
  },
  answer({ body: request, model, raw }, { text, thinking, toolCalls = [] }) {
    const reasoningText = { text: thinking, signature: sign(request, request.messages.length) };
    const content = [
      ...(thinking && isClaude(model) ? [{ reasoningContent: { reasoningText } }] : []),
      ...(text ? [{ text }] : []),
      ...toolCalls.map(({ name, input, id = freshId("tooluse_") }) => ({
        toolUse: { toolUseId: id, name, input },
      })),
    ];
    const message = { role: "assistant", content };
    const stopReason = toolCalls.length > 0 ? "tool_use" : "end_turn";
    const usage = { inputTokens: raw.length >> 2, outputTokens: 20, totalTokens: (raw.length >> 2) + 20 };
    const metadata = { usage, metrics: { latencyMs: 1 } };
    return {
      body: { output: { message }, stopReason, ...metadata },
      events: [
        ["messageStart", { role: "assistant" }],
        ...content.flatMap(streamed),
        ["messageStop", { stopReason }],
        ["metadata", metadata],
      ],
      messages: [message],
    };
  },
};

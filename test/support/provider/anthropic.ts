import { digest, freshId, halves, Invalid, type Json, type Seen, type Wire } from "./script.ts";

const blocksOf = (message: Json): Json[] => (Array.isArray(message?.content) ? message.content : []);

/** A signature covers the system prompt, the tools and all earlier messages. */
function sign({ system, tools, messages }: Json, upTo: number): string {
  // Claude Code's billing line changes from call to call, and the provider takes it out of the prompt.
  const prompt = Array.isArray(system)
    ? system.filter((block) => !block.text?.startsWith("x-anthropic-billing-header"))
    : system;
  return digest({ system: prompt, tools, messages: messages.slice(0, upTo) });
}

function check({ body, headers }: Seen): void {
  const needsBeta = (beta: string): void => {
    if (!headers["anthropic-beta"]?.includes(beta)) throw new Invalid(`This request needs the beta ${beta}.`);
  };
  const binding = body.thinking?.block_binding;
  if (binding && !["adaptive", "enabled"].includes(body.thinking.type)) {
    throw new Invalid(`thinking.${body.thinking.type}.block_binding: Extra inputs are not permitted`);
  }
  if (binding) needsBeta("thinking-binding-controls-2026-08-01");
  for (const [index, message] of (body.messages as Json[]).entries()) {
    if (message.clear_at) needsBeta("mid-conversation-system-clear-at-2026-08-21");
    const calls = blocksOf(message).filter((block) => block.type === "tool_use");
    const results = blocksOf(body.messages[index + 1]).slice(0, calls.length);
    if (!calls.every(({ id }) => results.some((block) => block.tool_use_id === id))) {
      throw new Invalid(
        `messages.${index}: tool_use ids were found without tool_result blocks immediately after.`,
      );
    }
    const thinking = blocksOf(message).find((block) => block.type === "thinking");
    if (!thinking || binding?.prefix_mismatch_behavior === "drop_block") continue;
    if (thinking.signature !== sign(body, index)) {
      throw new Invalid(`messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block.`);
    }
  }
}

function streamed(block: Json): { opening: Json; deltas: Json[] } {
  if (block.type === "tool_use") {
    const deltas = halves(JSON.stringify(block.input)).map((partial_json) => ({
      type: "input_json_delta",
      partial_json,
    }));
    return { opening: { ...block, input: {} }, deltas };
  }
  const deltas: Json[] = halves(block[block.type]).map((piece) => ({
    type: `${block.type}_delta`,
    [block.type]: piece,
  }));
  if (block.signature) deltas.push({ type: "signature_delta", signature: block.signature });
  return {
    opening: { type: block.type, [block.type]: "", ...(block.signature && { signature: "" }) },
    deltas,
  };
}

export const anthropic: Wire = {
  history: (body) => body.messages,
  isReply: (message) => message.role === "assistant",
  check,
  answer({ body: request, model, raw }, { text, thinking, toolCalls = [] }) {
    const content: Json[] = [
      ...(thinking
        ? [{ type: "thinking", thinking, signature: sign(request, request.messages.length) }]
        : []),
      ...(text ? [{ type: "text", text }] : []),
      ...toolCalls.map(({ name, input, id = freshId("toolu_") }) => ({ type: "tool_use", id, name, input })),
    ];
    const usage = { input_tokens: raw.length >> 2, output_tokens: 20 };
    const stop = { stop_reason: toolCalls.length > 0 ? "tool_use" : "end_turn", stop_sequence: null };
    const body = {
      id: freshId("msg_"),
      type: "message",
      role: "assistant",
      model,
      content,
      ...stop,
      usage,
    };
    const events = [
      {
        type: "message_start",
        message: { ...body, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      { type: "ping" },
      ...content
        .map(streamed)
        .flatMap(({ opening, deltas }, index) => [
          { type: "content_block_start", index, content_block: opening },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ]),
      { type: "message_delta", delta: stop, usage: { output_tokens: usage.output_tokens } },
      { type: "message_stop" },
    ];
    return {
      body,
      events: events.map((event) => [event.type, event]),
      messages: [{ role: "assistant", content }],
    };
  },
};

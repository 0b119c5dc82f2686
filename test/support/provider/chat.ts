import { freshId, halves, Invalid, type Json, type Wire } from "./script.ts";

export const chat: Wire = {
  history: (body) => body.messages,
  isReply: (message) => message.role === "assistant",
  check({ history, model }) {
    for (const [index, message] of history.entries()) {
      // A model of that name stands for Mistral's API, and for any chat template as strict.
      if (/mistral|strict/.test(model) && message.role === "user" && history[index - 1]?.role === "tool") {
        throw new Invalid("Unexpected role 'user' after role 'tool'");
      }
      const calls: Json[] = message.tool_calls ?? [];
      const results = history.slice(index + 1, index + 1 + calls.length);
      if (!calls.every(({ id }) => results.some((result) => result.tool_call_id === id))) {
        throw new Invalid(`messages.${index}: 'tool_calls' must be followed by a tool message for each id.`);
      }
    }
  },
  answer({ body: request, raw }, { text, thinking, toolCalls = [] }) {
    const calls = toolCalls.map(({ name, input, id = freshId("call_") }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const said = {
      role: "assistant",
      content: text ?? null,
      ...(thinking && { reasoning_content: thinking }),
    };
    const message = { ...said, ...(calls.length > 0 && { tool_calls: calls }) };
    const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
    const head = { id: freshId("chatcmpl-"), created: 1, model: request.model };
    const usage = {
      prompt_tokens: raw.length >> 2,
      completion_tokens: 20,
      total_tokens: (raw.length >> 2) + 20,
    };
    const deltas = [
      { ...said, content: "" },
      ...(text ? halves(text).map((content) => ({ content })) : []),
      ...calls.flatMap((call, index) => [
        { tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] },
        ...halves(call.function.arguments).map((piece) => ({
          tool_calls: [{ index, function: { arguments: piece } }],
        })),
      ]),
    ];
    const chunks = [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      ...(request.stream_options?.include_usage ? [{ choices: [], usage }] : []),
    ].map((chunk) => ({ ...head, object: "chat.completion.chunk", ...chunk }));
    return {
      body: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
      events: [...chunks, "[DONE]"].map((data) => [null, data]),
      messages: [message],
    };
  },
};

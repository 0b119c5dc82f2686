import { chatCompletions, contentText, fieldsOf, listOf, stringOf } from "@onbook/transcripts";
import type { Adapter, Insert, ModelRequest, Provider } from "../adapter.ts";
import { serverSentEvents } from "../server-sent-events.ts";
import { appendAfter, type Edit } from "../splice.ts";

export const openai: Provider = {
  name: "openai",
  errorBody: (status, code, message) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code },
  }),
};

/** OpenAI Chat Completions. */
export const chat: Adapter = {
  name: "chat",
  dialect: chatCompletions,
  historyField: "messages",
  describe: (body) => ({
    model: stringOf(body.model) || null,
    instructions: contentText(body.system ?? body.instructions),
    hasTools: listOf(body.tools).length > 0,
  }),
  rewrite: (request, inserts) => ({ edits: inserts.flatMap((insert) => asUserMessage(request, insert)) }),
  streamFormat: serverSentEvents,
  toolsOf: (body) =>
    listOf(body.tools ?? body.functions).map((tool) => ({
      ...tool,
      ...fieldsOf(tool.function ?? tool.custom),
    })),
  contentOf(event) {
    const delta = fieldsOf(listOf(event.choices)[0]?.delta);
    // Some servers send a line break before a tool call.
    const texts = [delta.content, delta.refusal, delta.reasoning_content, delta.reasoning];
    if (texts.some((text) => stringOf(text).trim())) return "text";
    return listOf(delta.tool_calls).length > 0 || delta.function_call ? "tool_call" : null;
  },
};

export function asUserMessage(request: ModelRequest, { step, text }: Insert): Edit[] {
  return appendAfter(request.historySpan().members[step.end - 1], { role: "user", content: text });
}

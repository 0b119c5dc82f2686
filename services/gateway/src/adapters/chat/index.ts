import { chatCompletions, contentText, listOf, stringOf } from "@onbook/transcripts";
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
};

export function asUserMessage(request: ModelRequest, { step, text }: Insert): Edit[] {
  return appendAfter(request.historySpan().members[step.end - 1], { role: "user", content: text });
}

import { responses as dialect, fieldsOf, isFields, listOf, stringOf } from "@onbook/transcripts";
import type { Adapter, Insert, ModelRequest } from "../adapter.ts";
import { asUserMessage, chat } from "../chat/index.ts";
import { serverSentEvent, serverSentEvents } from "../server-sent-events.ts";
import { type Edit, insertion } from "../splice.ts";
import { streamedCalls } from "./streamed-calls.ts";

/** OpenAI Responses. */
export const responses: Adapter = {
  name: "responses",
  dialect,
  historyField: "input",
  messagesOf: (input) => (typeof input === "string" ? [{ role: "user", content: input }] : listOf(input)),
  describe: (body, path) => ({
    ...chat.describe(body, path),
    isCompaction: listOf(body.input).at(-1)?.type === "compaction_trigger",
    previousReplyId: stringOf(body.previous_response_id),
    conversationId: stringOf(isFields(body.conversation) ? body.conversation.id : body.conversation),
    isStored: body.store !== false,
    isBackground: body.background === true,
  }),
  acceptsReminderBeforeReply: true,
  rewrite: (request, inserts) => ({ edits: inserts.flatMap((insert) => asItem(request, insert)) }),
  streamFormat: serverSentEvents,
  toolsOf: (body) =>
    listOf(body.tools).flatMap((tool) => (tool.type === "namespace" ? listOf(tool.tools) : [tool])),
  contentOf(event) {
    const item = fieldsOf(event.item);
    if (item.call_id) return "tool_call";
    return event.delta || (item.type === "message" && listOf(item.content).length > 0) ? "text" : null;
  },
  // Only a call that the client must answer has a `call_id`.
  providerCalls: (reply) =>
    listOf(reply.output).flatMap((item) =>
      stringOf(item.type).endsWith("_call") && !item.call_id ? stringOf(item.id) : [],
    ),
  hasCall: (event) =>
    /^response\.(?:function_call|custom_tool_call)/.test(stringOf(event.type)) ||
    listOf(fieldsOf(event.response).output).some((item) => item.call_id),
  streamedCalls,
  // OpenAI's SDKs throw at the first event. Codex reads only the second, and calls again unless it knows the code.
  streamError({ message, replyId: id, invitesRetry }) {
    const code = invitesRetry ? "server_error" : "invalid_prompt";
    const error = { type: "invalid_request_error", code, message, param: null };
    const response = { id, object: "response", status: "failed", output: [], error };
    return [
      { type: "error", ...{ code: error.code, message, param: null }, error },
      { type: "response.failed", response },
    ]
      .map((event) => serverSentEvent({ ...event, sequence_number: 0 }, event.type))
      .join("");
  },
};

function asItem(request: ModelRequest, insert: Insert): Edit[] {
  if (typeof request.body.input !== "string") return asUserMessage(request, insert);
  const { start, end } = request.historySpan();
  const item = JSON.stringify({ role: "user", content: insert.text });
  return [insertion(start, '[{"role":"user","content":'), insertion(end, `},${item}]`)];
}

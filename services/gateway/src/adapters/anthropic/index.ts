import { anthropicMessages, contentText, fieldsOf, isFields, listOf, stringOf } from "@onbook/transcripts";
import type { Adapter, Provider } from "../adapter.ts";
import { serverSentEvent, serverSentEvents } from "../server-sent-events.ts";
import { acceptsReminder, clearsMessages, isServerToolUse, rewrite } from "./reminders.ts";

export const anthropic: Provider = {
  name: "anthropic",
  errorBody: (_status, type, message) => ({ type: "error", error: { type, message } }),
};

/** Anthropic Messages. */
export const messages: Adapter = {
  name: "messages",
  dialect: anthropicMessages,
  historyField: "messages",
  describe: (body) => ({
    model: stringOf(body.model) || null,
    instructions: contentText(body.system),
    // A call that continues a thread has the tools that the thread was created with, and may not name them.
    hasTools: listOf(body.tools).length > 0 || fieldsOf(body.thread).type === "continue",
    previousReplyId: stringOf(fieldsOf(body.thread).previous_message_id),
    isStored: isFields(body.thread),
    isCompaction: Boolean(body.compaction),
  }),
  acceptsReminder,
  putsBackOnce: clearsMessages,
  rewrite,
  isSignatureError: (body) => /signature\W+in\W+thinking/i.test(body),
  streamFormat: serverSentEvents,
  toolsOf: (body) => listOf(body.tools).map((tool) => ({ ...tool, parameters: tool.input_schema })),
  contentOf(event) {
    const { type, text, thinking } = fieldsOf(event.content_block ?? event.delta);
    return type === "tool_use" ? "tool_call" : text || thinking ? "text" : null;
  },
  providerCalls: (reply) =>
    listOf(reply.content)
      .filter(isServerToolUse)
      .map((block) => stringOf(block.id)),
  // A call that the provider's own code makes comes whole in `message_start`.
  hasCall: (event) => listOf(fieldsOf(event.message).content).length > 0,
  streamError: ({ message, invitesRetry }) =>
    serverSentEvent(
      anthropic.errorBody(400, invitesRetry ? "api_error" : "invalid_request_error", message),
      "error",
    ),
};

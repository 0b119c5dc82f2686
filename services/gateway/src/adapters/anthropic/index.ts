import { anthropicMessages, contentText, fieldsOf, listOf, stringOf } from "@onbook/transcripts";
import type { Adapter, Provider } from "../adapter.ts";
import { serverSentEvents } from "../server-sent-events.ts";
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
    hasTools: listOf(body.tools).length > 0,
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
};

import { chatCompletions, contentText, fieldsOf, listOf, stringOf } from "@onbook/transcripts";
import type { Adapter, Insert, ModelRequest, Provider, RequestChanges } from "../adapter.ts";
import { serverSentEvent, serverSentEvents } from "../server-sent-events.ts";
import { appendAfter, appendToString, type Edit, memberAt, setMember } from "../splice.ts";

export const openai: Provider = {
  name: "openai",
  errorBody: (status, code, message) => ({
    error: { message, type: status < 500 ? "invalid_request_error" : "server_error", param: null, code },
  }),
};

/** Mistral, Codestral, Devstral and the rest, which are known to refuse a user message after a tool message. */
const MISTRAL = /(?:mi[sx]|codes|devs|magis|minis|pix)tral/i;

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
  rewrite: (request, inserts) =>
    MISTRAL.test(request.model ?? "")
      ? rewriteForStrictOrder(request, inserts)
      : { edits: inserts.flatMap((insert) => asUserMessage(request, insert)) },
  strictOrder: {
    isError: (body) => /\broles?\b|alternat|\border\b|\btool\b/i.test(body),
    rewrite: rewriteForStrictOrder,
  },
  streamFormat: serverSentEvents,
  toolsOf: (body) =>
    listOf(body.tools ?? body.functions).map((tool) => ({
      ...tool,
      ...fieldsOf(tool.function ?? tool.custom),
    })),
  contentOf(event) {
    const delta = fieldsOf(listOf(event.choices)[0]?.delta);
    // Some servers send a line break before a tool call.
    const { text, reasoning } = chatCompletions.readReply({ choices: [{ message: delta }] });
    if (text.trim() || reasoning?.trim()) return "text";
    return listOf(delta.tool_calls).length > 0 || delta.function_call ? "tool_call" : null;
  },
  hasCall(event) {
    const { delta, message } = listOf(event.choices)[0] ?? {};
    const said = fieldsOf(delta ?? message);
    return listOf(said.tool_calls).length > 0 || Boolean(said.function_call);
  },
  choicesField: "choices",
  streamError: ({ message }) => serverSentEvent(openai.errorBody(400, "invalid_request_error", message)),
};

export function asUserMessage(request: ModelRequest, { step, text }: Insert): Edit[] {
  return appendAfter(request.historySpan().members[step.end - 1], { role: "user", content: text });
}

function rewriteForStrictOrder(request: ModelRequest, inserts: readonly Insert[]): RequestChanges {
  return { edits: inserts.flatMap((insert) => insideToolMessage(request, insert)) };
}

function insideToolMessage(request: ModelRequest, insert: Insert): Edit[] {
  const { step, text } = insert;
  const [span, message] = [request.historySpan().members[step.end - 1], request.messages.at(step.end - 1)];
  if (!span || message?.role !== "tool") return asUserMessage(request, insert);
  if (!contentText(message.content)) return [setMember(request.bytes, span.start, "content", text)];
  const content = memberAt(request.bytes, span.start, "content");
  if (typeof message.content === "string") return [appendToString(content, `\n\n${text}`)];
  return appendAfter(content.members.at(-1), { type: "text", text });
}

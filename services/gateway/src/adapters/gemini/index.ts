import { unescape as unescapePath } from "node:querystring";
import { geminiContents, googleField, googleList, isFields, stringOf } from "@onbook/transcripts";
import type { Adapter, Insert, ModelRequest, Provider } from "../adapter.ts";
import { serverSentEvent, serverSentEvents } from "../server-sent-events.ts";
import {
  appendAfter,
  appendToString,
  type Edit,
  memberAt,
  membersAt,
  type Span,
  setMember,
} from "../splice.ts";

const STATUS_NAMES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  502: "UNAVAILABLE",
  503: "UNAVAILABLE",
};

export const google: Provider = {
  name: "gemini",
  errorBody: (code, _type, message) => ({
    error: { code, message, status: STATUS_NAMES[code] ?? "INVALID_ARGUMENT" },
  }),
};

/** Gemini's generateContent, on the Gemini API and on Vertex. Thought signatures pass with the bytes around them. */
export const gemini: Adapter = {
  name: "gemini",
  dialect: geminiContents,
  historyField: "contents",
  messagesOf: googleList,
  describe(body, path) {
    const [system = {}] = googleList(googleField(body, "systemInstruction"));
    return {
      model: unescapePath(path.slice(path.lastIndexOf("/") + 1, path.lastIndexOf(":"))) || null,
      instructions: googleList(system.parts)
        .map((part) => stringOf(part.text))
        .join("\n"),
      // A cached context may hold the tools.
      hasTools: googleList(body.tools).length > 0 || Boolean(googleField(body, "cachedContent")),
    };
  },
  acceptsReminder: (request) =>
    Array.isArray(request.body.contents) && place(request, request.messages.length, "").length > 0,
  rewrite: (request, inserts: readonly Insert[]) => ({
    edits: inserts.flatMap(({ step, text }) => place(request, step.end, text)),
  }),
  // Google's SDKs fail on any line of a stream that is not data.
  streamFormat(contentType) {
    const format = serverSentEvents(contentType);
    return format && { ...format, keepAlive: null };
  },
  toolsOf: (body) =>
    googleList(body.tools)
      .flatMap((tool) => googleList(googleField(tool, "functionDeclarations")))
      .map((tool) => ({ ...tool, parameters: tool.parameters ?? googleField(tool, "parametersJsonSchema") })),
  contentOf(event) {
    const { text, reasoning, toolCalls } = geminiContents.readReply(event);
    return toolCalls.length > 0 ? "tool_call" : text.trim() || reasoning ? "text" : null;
  },
  providerCalls: (reply) => geminiContents.readReply(reply).hostedCalls?.map((call) => call.id) ?? [],
  choicesField: "candidates",
  streamError: ({ message }) => serverSentEvent(google.errorBody(400, "", message)),
};

/** Vertex refuses text beside a function response, so after a call the reminder goes inside the last response. */
function place(request: ModelRequest, end: number, text: string): Edit[] {
  const { bytes, messages } = request;
  const [span, content] = [request.historySpan().members[end - 1], messages.at(end - 1)];
  if (!span || !Array.isArray(content?.parts)) return [];
  const parts = memberAt(bytes, span.start, "parts").members;
  const part =
    parts[googleList(content.parts).findLastIndex((it) => isFields(googleField(it, "functionResponse")))];
  if (!part) return appendAfter(parts.at(-1), { text });

  const named = (from: Span, ...names: string[]): Span | undefined =>
    membersAt(bytes, from.start).findLast(({ name }) => names.includes(name ?? ""));
  const opensWith = (value: Span, character: string): boolean =>
    bytes[value.start] === character.charCodeAt(0);
  const answer = named(part, "functionResponse", "function_response");
  const response = answer && named(answer, "response");
  if (!response || !opensWith(response, "{")) return [];
  // Where a response has `output` or `error`, Google documents only those as what the model reads.
  const output = named(response, "output", "error");
  return [
    output && opensWith(output, '"')
      ? appendToString(output, `\n\n${text}`)
      : setMember(bytes, response.start, "onbook_memory", text),
  ];
}

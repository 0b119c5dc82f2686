import type { ObservationPart } from "@onbook/schemas";
import { chatCompletions } from "../api/chat.ts";
import {
  type Action,
  type Conversation,
  joinActions,
  readConversation,
  userParts,
} from "../api/conversation.ts";
import { argumentsOf, blockText, contentText, type Fields, listOf, stringOf } from "../api/json.ts";
import { dialectOf } from "../files/messages.ts";
import { flaggedResult, message, toolResult } from "../observation.ts";
import { type Content, parsed } from "./content.ts";

const MODEL_ROLES = new Set<unknown>(["assistant", "model", "ai"]);

/** The steps that a model call was given, and its reply. The reply is null if the span has none. */
export function readContent({ input, output }: Content): Conversation & { reply: Action | null } {
  const reply = joinActions(output.map((raw) => readMessage({ ...raw, role: "assistant" }) as Action));
  return {
    ...readConversation({ ...chatCompletions, readMessage }, itemsIn(input) ?? input),
    reply: reply.text || reply.reasoning || reply.toolCalls.length > 0 ? reply : null,
  };
}

/** OpenLLMetry writes all the items of a Responses request as the JSON text of one message. */
function itemsIn(input: Fields[]): Fields[] | null {
  const text = input.length === 1 ? stringOf(listOf(input[0]?.parts)[0]?.content) : "";
  const items = text.startsWith('[{"') ? listOf(parsed(text)) : [];
  return items.some(({ role, call_id }) => role === "user" || call_id) ? items : null;
}

function readMessage(raw: Fields): ObservationPart[] | Action {
  const role = MODEL_ROLES.has(raw.role) ? "assistant" : raw.role === "human" ? "user" : raw.role;
  if (!Array.isArray(raw.parts)) return dialectOf(raw).readMessage({ ...raw, role });
  const parts = listOf(raw.parts);
  if (role === "assistant") return joinActions(parts.map(readPiece));
  return parts.flatMap((part) => {
    if (part.type === "tool_call_response")
      return flaggedResult(
        resultText(part.response ?? part.result),
        stringOf(part.id) || null,
        part.is_error,
      );
    if (role === "tool") return toolResult(partText(part), stringOf(raw.tool_call_id) || null);
    return role === "user" ? userParts(partText(part)) : message("system", partText(part));
  });
}

function readPiece(part: Fields): Partial<Action> {
  if (part.type === "text") return { text: partText(part) };
  if (part.type === "reasoning" || part.type === "thinking") return { reasoning: stringOf(part.content) };
  if (part.type !== "tool_call") return {};
  return {
    toolCalls: [{ id: stringOf(part.id), name: stringOf(part.name), arguments: argumentsOf(part.arguments) }],
  };
}

/** An image, a file or a sound leaves a mark in its place. */
function partText({ type, content, text }: Fields): string {
  return blockText({ type, text: type === "text" ? (content ?? text) : undefined });
}

function resultText(response: unknown): string {
  const isBlocks = listOf(response).some(({ type, text }) => type === "text" && typeof text === "string");
  return isBlocks ? contentText(response) : argumentsOf(response ?? "");
}

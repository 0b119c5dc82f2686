import { fieldsOf, isFields, listOf } from "@onbook/transcripts";
import type { Insert, ModelRequest, RequestChanges } from "../adapter.ts";
import { BINDING_BETA, clearsMessages, thinkingWithDropBlock } from "../anthropic/reminders.ts";
import {
  addToList,
  appendAfter,
  appendToString,
  type Edit,
  insertion,
  memberAt,
  setMember,
} from "../splice.ts";

/** Where Converse takes the parameters of one maker's models. */
const MODEL_FIELDS = "additionalModelRequestFields";

/** Whether leaving a reminder out later could break a signature. An ARN may not say which model it stands for. */
export function mayBindThinking(request: ModelRequest): boolean {
  return clearsMessages(request) || Boolean(request.model?.startsWith("arn:"));
}

export function acceptsConverseReminder({ messages }: ModelRequest): boolean {
  const last = messages.at(-1);
  return last?.role === "user" && listOf(last.content).length > 0;
}

export function rewriteConverse(
  request: ModelRequest,
  inserts: readonly Insert[],
  dropThinking: boolean,
): RequestChanges {
  const dropEdits = dropThinking ? withDropBlock(request) : [];
  const edits = inserts.flatMap((insert) => place(request, insert));
  return { edits: [...edits, ...dropEdits], dropsThinking: dropEdits.length > 0 };
}

/** Claude takes text beside a tool's result. Llama and Nova refuse it, so for other models it goes inside the result. */
function place(request: ModelRequest, { step, text }: Insert): Edit[] {
  const { bytes, messages, model } = request;
  const span = request.historySpan().members[step.end - 1];
  const blocks = listOf(messages.at(step.end - 1)?.content);
  if (!span || blocks.length === 0) return [];
  const spans = memberAt(bytes, span.start, "content").members;
  const index = blocks.findLastIndex((block) => isFields(block.toolResult));
  const resultSpan = spans[index];
  // A cache point moves on in later requests, so the reminder's place may not depend on it.
  if (!resultSpan) return appendAfter(spans[blocks.findLastIndex((block) => !block.cachePoint)], { text });
  if (model?.includes("claude")) return appendAfter(resultSpan, { text });

  const content = memberAt(bytes, memberAt(bytes, resultSpan.start, "toolResult").start, "content");
  const last = content.members.at(-1);
  if (!last) return [insertion(content.start + 1, JSON.stringify({ text }))];
  const endsInText = typeof listOf(fieldsOf(blocks[index]?.toolResult).content).at(-1)?.text === "string";
  return endsInText
    ? [appendToString(memberAt(bytes, last.start, "text"), `\n\n${text}`)]
    : appendAfter(last, { text });
}

function withDropBlock(request: ModelRequest): Edit[] {
  const { body, bytes } = request;
  const fields = body[MODEL_FIELDS];
  const thinking = thinkingWithDropBlock(request, fieldsOf(fields).thinking);
  if (!thinking) return [];
  if (!isFields(fields) || Object.keys(fields).length === 0) {
    return [setMember(bytes, 0, MODEL_FIELDS, { thinking, anthropic_beta: [BINDING_BETA] })];
  }
  const { start } = memberAt(bytes, 0, MODEL_FIELDS);
  return [
    setMember(bytes, start, "thinking", thinking),
    ...addToList(bytes, start, "anthropic_beta", [BINDING_BETA]),
  ];
}

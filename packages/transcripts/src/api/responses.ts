import type { ObservationPart } from "@onbook/schemas";
import { message, toolResult } from "../observation.ts";
import { readSpeech, readUsage } from "./chat.ts";
import {
  type Action,
  type Assembler,
  type Dialect,
  joinActions,
  NO_ACTION,
  type Reply,
} from "./conversation.ts";
import {
  argumentsOf,
  contentText,
  errorOf,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  stringOf,
} from "./json.ts";

/** OpenAI Responses, whose messages are items. */
export const responses: Dialect = { readMessage, readReply, assembler };

function readMessage(item: Fields): ObservationPart[] | Action {
  const type = stringOf(item.type);
  if (type.endsWith("_output")) {
    const output = Array.isArray(item.output) && listOf(item.output).every((part) => part.type);
    const text = output ? contentText(item.output) : outputText(item.output);
    return [toolResult(text, stringOf(item.call_id) || null, item.status === "failed")];
  }
  if (type === "compaction") return [message("system", "[… compacted history …]")];
  if (type === "mcp_approval_response" || type === "compaction_trigger") return [];
  return item.role && item.role !== "assistant" ? readSpeech(item) : readAction(item);
}

function outputText(output: unknown): string {
  return fieldsOf(output).image_url ? "[… image cut …]" : argumentsOf(output ?? "");
}

function readAction(item: Fields): Action {
  const action = { ...NO_ACTION, itemId: stringOf(item.id) || null };
  if (item.type === "reasoning") {
    return { ...action, reasoning: contentText(item.content) || contentText(item.summary) || null };
  }
  if (!item.call_id) return { ...action, text: contentText(item.content) };
  const call = {
    id: stringOf(item.call_id),
    name: stringOf(item.name ?? item.type),
    arguments: argumentsOf(item.arguments ?? item.input ?? item.action ?? item.operation),
  };
  return { ...action, toolCalls: [call] };
}

function readReply(body: Fields): Reply {
  const { usage } = body;
  return {
    ...joinActions(listOf(body.output).map(readAction)),
    id: stringOf(body.id) || null,
    model: stringOf(body.model) || null,
    usage: isFields(usage)
      ? readUsage(usage.input_tokens, usage.input_tokens_details, usage.output_tokens)
      : null,
    stopReason: stringOf(fieldsOf(body.incomplete_details).reason ?? body.status) || null,
    error: errorOf(body.error),
  };
}

const LAST_EVENTS = new Set(["response.completed", "response.incomplete", "response.failed", "error"]);

function assembler(): Assembler {
  let head: Fields = {};
  // Some servers leave the output out of the last event, and a broken stream has no last event.
  const items: unknown[] = [];
  return {
    add(event: Fields): boolean {
      if (isFields(event.response)) head = event.response;
      if (event.type === "response.output_item.done") items.push(event.item);
      if (event.type === "error") head.error = event.error ?? event;
      return LAST_EVENTS.has(stringOf(event.type));
    },
    body: (): Fields => (items.length > 0 ? { ...head, output: items } : head),
  };
}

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
  if (!item.call_id && stringOf(item.type).endsWith("_call")) return { ...action, ...readHostedCall(item) };
  if (!item.call_id) return { ...action, text: contentText(item.content) };
  const call = {
    id: stringOf(item.call_id),
    name: stringOf(item.name ?? item.type),
    arguments: argumentsOf(item.arguments ?? item.input ?? item.action ?? item.operation),
  };
  return { ...action, toolCalls: [call] };
}

/** A tool that the provider ran has its call and its result in one item. */
function readHostedCall(item: Fields): Partial<Action> {
  const { type, code, queries, status, results, result } = item;
  const id = stringOf(item.id);
  const name = stringOf(item.name) || stringOf(type).replace(/_call$/, "");
  const error = errorOf(item.error);
  const logs = listOf(item.outputs).map((output) => stringOf(output.logs) || "[… image cut …]");
  const output = item.output ?? results ?? (result ? "[… image cut …]" : logs.join("\n") || stringOf(status));
  return {
    hostedCalls: [{ id, name, arguments: argumentsOf(item.arguments ?? item.action ?? { code, queries }) }],
    hostedResults: [toolResult(error ?? argumentsOf(output), id, error !== null || status === "failed")],
  };
}

function readReply(body: Fields): Reply {
  const { usage } = body;
  return {
    ...joinActions(listOf(body.output).map(readAction)),
    id: stringOf(body.id) || null,
    model: stringOf(body.model) || null,
    usage: isFields(usage) ? readUsage(usage, "input", "output") : null,
    stopReason: stringOf(fieldsOf(body.incomplete_details).reason ?? body.status) || null,
    error: errorOf(body.error),
  };
}

const LAST_EVENTS = new Set(["response.completed", "response.incomplete", "response.failed", "error"]);

function assembler(): Assembler {
  let head: Fields = {};
  // Some servers leave the output out of the last event, and a broken stream has no last event. A stream
  // that was resumed lacks the first items.
  const items: unknown[] = [];
  return {
    add(event: Fields): boolean {
      if (isFields(event.response)) head = event.response;
      if (event.type === "response.output_item.done") items.push(event.item);
      if (event.type === "error") head.error = event.error ?? event;
      return LAST_EVENTS.has(stringOf(event.type));
    },
    body: (): Fields => (items.length >= listOf(head.output).length ? { ...head, output: items } : head),
  };
}

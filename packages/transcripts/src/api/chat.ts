import type { ObservationPart, ToolCall, Usage } from "@onbook/schemas";
import { message, toolResult } from "../observation.ts";
import {
  type Action,
  type Assembler,
  type Dialect,
  NO_ACTION,
  type Reply,
  userParts,
} from "./conversation.ts";
import {
  argumentsOf,
  blocksOf,
  blockText,
  contentText,
  countOf,
  errorOf,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  stringOf,
} from "./json.ts";

/** OpenAI Chat Completions, with the reasoning fields that compatible servers add. */
export const chatCompletions: Dialect = { readMessage, readReply, assembler };

function readMessage(raw: Fields): ObservationPart[] | Action {
  if (raw.role === "assistant") return readAction(raw);
  if (raw.role === "tool" || raw.role === "function") {
    return [toolResult(contentText(raw.content), stringOf(raw.tool_call_id) || null)];
  }
  return readSpeech(raw);
}

/** A user, system or developer message, which both of OpenAI's APIs write alike. */
export function readSpeech({ role, content }: Fields): ObservationPart[] {
  if (role !== "user") return [message("system", contentText(content))];
  return blocksOf(content).flatMap((block) => userParts(blockText(block)));
}

/** OpenAI counts cached tokens as input too, and the log counts each token once. */
export function readUsage(input: unknown, details: unknown, output: unknown): Usage {
  const cacheReadTokens = countOf(fieldsOf(details).cached_tokens);
  const inputTokens = countOf(countOf(input) - cacheReadTokens);
  return { inputTokens, outputTokens: countOf(output), cacheReadTokens, cacheWriteTokens: 0 };
}

function readAction(raw: Fields): Action {
  const calls = isFields(raw.function_call) ? [{ function: raw.function_call }] : listOf(raw.tool_calls);
  return {
    ...NO_ACTION,
    text: contentText(raw.content) || stringOf(raw.refusal),
    reasoning: stringOf(raw.reasoning_content) || stringOf(raw.reasoning) || null,
    toolCalls: calls.map(readCall),
  };
}

function readCall(call: Fields): ToolCall {
  const tool = fieldsOf(call.function ?? call.custom);
  return {
    id: stringOf(call.id),
    name: stringOf(tool.name),
    arguments: argumentsOf(tool.arguments ?? tool.input),
  };
}

function readReply(body: Fields): Reply {
  const { usage } = body;
  const choice = listOf(body.choices)[0] ?? {};
  return {
    ...readAction(fieldsOf(choice.message)),
    id: stringOf(body.id) || null,
    model: stringOf(body.model) || null,
    usage: isFields(usage)
      ? readUsage(usage.prompt_tokens, usage.prompt_tokens_details, usage.completion_tokens)
      : null,
    stopReason: stringOf(choice.finish_reason) || null,
    error: errorOf(body.error),
  };
}

/** The stream's last line is not JSON, so whoever reads the stream sees the end, not `add`. */
function assembler(): Assembler {
  const head: Fields = {};
  const said: Fields = {};
  const calls = new Map<unknown, { id: unknown; function: Fields }>();
  let finishReason: unknown = null;
  const append = (target: Fields, delta: Fields, fields: string[]): void => {
    for (const field of fields) {
      if (delta[field]) target[field] = stringOf(target[field]) + stringOf(delta[field]);
    }
  };
  return {
    add(event: Fields): boolean {
      for (const field of ["id", "model", "usage", "error"]) head[field] = event[field] || head[field];
      const choice = listOf(event.choices).find(({ index }) => !index) ?? {};
      const delta = fieldsOf(choice.delta);
      finishReason = choice.finish_reason ?? finishReason;
      append(said, delta, ["content", "refusal", "reasoning_content", "reasoning"]);
      for (const piece of listOf(delta.tool_calls)) {
        const key = piece.index ?? piece.id;
        const call = calls.get(key) ?? { id: null, function: {} };
        call.id ||= piece.id;
        append(call.function, fieldsOf(piece.function ?? piece.custom), ["name", "arguments", "input"]);
        calls.set(key, call);
      }
      return Boolean(event.error);
    },
    body: (): Fields => ({
      ...head,
      choices: [{ message: { ...said, tool_calls: [...calls.values()] }, finish_reason: finishReason }],
    }),
  };
}

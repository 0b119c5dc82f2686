import type { ObservationPart, ToolCall, Usage } from "@onbook/schemas";
import { message, toolResult } from "../observation.ts";
import { assembler, isThinking, reasoningIn } from "./chat-stream.ts";
import { type Action, type Dialect, NO_ACTION, type Reply, userParts } from "./conversation.ts";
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

/**
 * The usage in either of OpenAI's APIs, whose input and output are `prompt` and `completion` in the older one. They
 * count cached tokens as input too, and the log counts each token once.
 */
export function readUsage(usage: Fields, input: string, output: string): Usage {
  const details = fieldsOf(usage[`${input}_tokens_details`]);
  const allInput = countOf(usage[`${input}_tokens`]);
  // The other names are those of DeepSeek, Moonshot, and proxies in front of Anthropic.
  const cacheReadTokens = countOf(
    details.cached_tokens ||
      usage.prompt_cache_hit_tokens ||
      usage.cached_tokens ||
      usage.cache_read_input_tokens,
  );
  const cacheWriteTokens = countOf(details.cache_write_tokens || usage.cache_creation_input_tokens);
  return {
    inputTokens: countOf(allInput - cacheReadTokens - cacheWriteTokens),
    // Gemini and xAI bill reasoning as output, but count it only in the total.
    outputTokens: Math.max(
      countOf(usage[`${output}_tokens`]),
      countOf(countOf(usage.total_tokens) - allInput),
    ),
    cacheReadTokens,
    cacheWriteTokens,
  };
}

function readAction(raw: Fields): Action {
  const listed = listOf(raw.tool_calls);
  const calls =
    listed.length === 0 && isFields(raw.function_call) ? [{ function: raw.function_call }] : listed;
  const said = Array.isArray(raw.content)
    ? listOf(raw.content).filter((part) => !isThinking(part))
    : raw.content;
  return {
    ...NO_ACTION,
    text: contentText(said) || stringOf(raw.refusal),
    reasoning: reasoningIn(raw) || null,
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
    id: stringOf(body.id) || null,
    ...readAction(fieldsOf(choice.message)),
    model: stringOf(body.model) || null,
    usage: isFields(usage) ? readUsage(usage, "prompt", "completion") : null,
    stopReason: stringOf(choice.finish_reason) || null,
    error: errorOf(body.error),
  };
}

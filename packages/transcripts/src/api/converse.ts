import type { ObservationPart } from "@onbook/schemas";
import { flaggedResult, message } from "../observation.ts";
import {
  type Action,
  type Assembler,
  type Dialect,
  joinActions,
  type Reply,
  userParts,
} from "./conversation.ts";
import {
  appendText,
  argumentsOf,
  countOf,
  errorOf,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  stringOf,
} from "./json.ts";

/** Amazon Bedrock's Converse, where a block is an object with one field that names its kind. */
export const bedrockConverse: Dialect = { readMessage, readReply, assembler };

/** The text of a block. Null for a cache point, which moves from request to request. */
function blockText(block: Fields): string | null {
  if (block.cachePoint) return null;
  if ("json" in block) return JSON.stringify(block.json);
  const text = block.text ?? fieldsOf(fieldsOf(block.guardContent).text).text;
  return typeof text === "string" ? text : `[… ${Object.keys(block)[0] ?? "content"} cut …]`;
}

export function converseText(blocks: unknown): string {
  return listOf(blocks)
    .flatMap((block) => blockText(block) ?? [])
    .join("\n");
}

function readResult({ toolUseId, content, status }: Fields): ObservationPart {
  // Frameworks say `success` of any tool that returned, so only `error` tells anything.
  return flaggedResult(converseText(content), stringOf(toolUseId) || null, status === "error" || undefined);
}

function readMessage({ role, content }: Fields): ObservationPart[] | Action {
  if (role === "assistant") return joinActions(listOf(content).map(readPiece));
  if (role !== "user") return [message("system", converseText(content))];
  return listOf(content).flatMap((block) =>
    isFields(block.toolResult) ? readResult(block.toolResult) : userParts(blockText(block) ?? ""),
  );
}

function readPiece({
  text,
  citationsContent,
  reasoningContent,
  toolUse,
  toolResult,
}: Fields): Partial<Action> {
  if (isFields(toolResult)) return { hostedResults: [readResult(toolResult)] };
  if (isFields(toolUse)) {
    const { toolUseId, name, input } = toolUse;
    return {
      toolCalls: [{ id: stringOf(toolUseId), name: stringOf(name), arguments: argumentsOf(input || {}) }],
    };
  }
  if (isFields(reasoningContent)) {
    const thought = fieldsOf(reasoningContent.reasoningText);
    return {
      reasoning: stringOf(thought.text),
      signature: stringOf(thought.signature ?? reasoningContent.redactedContent),
    };
  }
  return { text: stringOf(text) || converseText(fieldsOf(citationsContent).content) };
}

function readReply(body: Fields): Reply {
  const { usage } = body;
  return {
    ...joinActions(listOf(fieldsOf(fieldsOf(body.output).message).content).map(readPiece)),
    id: null,
    model: null,
    usage: isFields(usage)
      ? {
          inputTokens: countOf(usage.inputTokens),
          outputTokens: countOf(usage.outputTokens),
          cacheReadTokens: countOf(usage.cacheReadInputTokens),
          cacheWriteTokens: countOf(usage.cacheWriteInputTokens),
        }
      : null,
    stopReason: stringOf(body.stopReason) || null,
    error: errorOf(body.error) ?? awsErrorOf(body),
  };
}

/** The message of an error from AWS. One about a signature goes on to quote the request, session token and all. */
export function awsErrorOf(body: Fields): string | null {
  return (
    stringOf(body.message ?? body.Message)
      .split("The Canonical String")[0]
      ?.trim() || null
  );
}

function extend(block: Fields, { text, toolUse, toolResult, reasoningContent }: Fields): void {
  appendText(block, { text }, ["text"]);
  if (isFields(toolUse)) appendText(fieldsOf(block.toolUse), toolUse, ["input"]);
  if (isFields(block.toolResult))
    block.toolResult.content = [...listOf(block.toolResult.content), ...listOf(toolResult)];
  if (isFields(reasoningContent)) {
    const reasoningText = fieldsOf(fieldsOf(block.reasoningContent).reasoningText);
    appendText(reasoningText, reasoningContent, ["text", "signature"]);
    block.reasoningContent = { reasoningText, redactedContent: reasoningContent.redactedContent };
  }
}

/** An event's `type` is the name that the stream's framing gave it. The usage comes last, after `messageStop`. */
function assembler(): Assembler {
  const head: Fields = {};
  const blocks = new Map<unknown, Fields>();
  return {
    add(event: Fields): boolean {
      const { type, contentBlockIndex: index } = event;
      if (type === "contentBlockStart") blocks.set(index, fieldsOf(event.start));
      if (type === "contentBlockDelta") {
        const block = blocks.get(index) ?? {};
        blocks.set(index, block);
        extend(block, fieldsOf(event.delta));
      }
      for (const field of ["stopReason", "usage", "error"]) head[field] = event[field] ?? head[field];
      return type === "metadata" || type === "error";
    },
    body: (): Fields => ({ ...head, output: { message: { content: [...blocks.values()] } } }),
  };
}

import type { ObservationPart, Usage } from "@onbook/schemas";
import { flaggedResult, message } from "../observation.ts";
import { readHostedResult } from "./anthropic-hosted.ts";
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

/** Anthropic Messages. */
export const anthropicMessages: Dialect = { readMessage, readReply, assembler };

function readMessage({ role, content }: Fields): ObservationPart[] | Action {
  if (role === "assistant") return readAction(blocksOf(content));
  if (role !== "user") return [message("system", contentText(content))];
  return blocksOf(content).flatMap((block) =>
    block.type === "tool_result"
      ? flaggedResult(contentText(block.content), stringOf(block.tool_use_id) || null, block.is_error)
      : userParts(summaryIn(block) || blockText(block)),
  );
}

const summaryIn = (block: Fields): string => (block.type === "compaction" ? stringOf(block.content) : "");

/** The reply to a compaction request is one block with the summary, which later requests start with. */
function readAction(blocks: Fields[]): Action {
  const summary = blocks.length === 1 && blocks[0] ? summaryIn(blocks[0]) : "";
  return joinActions(summary ? [{ text: summary }] : blocks.map(readPiece));
}

function readPiece(block: Fields): Partial<Action> {
  switch (block.type) {
    case "text":
      return { text: stringOf(block.text) };
    case "thinking":
      return { reasoning: stringOf(block.thinking), signature: stringOf(block.signature) };
    case "redacted_thinking":
      return { signature: stringOf(block.data) };
    case "tool_use":
    case "server_tool_use":
    case "mcp_tool_use":
      return {
        toolCalls: [
          { id: stringOf(block.id), name: stringOf(block.name), arguments: argumentsOf(block.input) },
        ],
      };
    default:
      return block.tool_use_id ? { hostedResults: [readHostedResult(block)] } : {};
  }
}

/** What a compaction used is billed, but is listed only among the iterations. */
function readUsage(usage: Fields): Usage {
  const billed = [usage, ...listOf(usage.iterations).filter(({ type }) => type === "compaction")];
  const total = (field: string): number =>
    countOf(billed.reduce((sum, part) => sum + countOf(part[field]), 0));
  return {
    inputTokens: total("input_tokens"),
    outputTokens: total("output_tokens"),
    cacheReadTokens: total("cache_read_input_tokens"),
    cacheWriteTokens: total("cache_creation_input_tokens"),
  };
}

function readReply(body: Fields): Reply {
  const { usage } = body;
  return {
    id: stringOf(body.id) || null,
    ...readAction(blocksOf(body.content)),
    model: stringOf(body.model) || null,
    usage: isFields(usage) ? readUsage(usage) : null,
    stopReason: stringOf(body.stop_reason) || null,
    error: errorOf(body.error),
  };
}

function assembler(): Assembler {
  let head: Fields = {};
  const blocks = new Map<unknown, Fields>();
  return {
    add(event: Fields): boolean {
      const delta = fieldsOf(event.delta);
      if (event.type === "message_start") {
        head = fieldsOf(event.message);
        for (const [index, block] of listOf(head.content).entries()) blocks.set(`opening ${index}`, block);
      }
      if (event.type === "content_block_start") blocks.set(event.index, fieldsOf(event.content_block));
      if (event.type === "content_block_delta") extend(blocks.get(event.index) ?? {}, delta);
      if (event.type === "message_delta") {
        const counts = Object.entries(fieldsOf(event.usage)).filter(([, count]) => count !== null);
        head = { ...head, ...delta, usage: { ...fieldsOf(head.usage), ...Object.fromEntries(counts) } };
      }
      if (event.type === "error") head.error = event.error;
      return event.type === "message_stop" || event.type === "error";
    },
    body: (): Fields => ({ ...head, content: [...blocks.values()] }),
  };
}

function extend(block: Fields, delta: Fields): void {
  appendText(block, delta, ["text", "thinking", "signature", "content"]);
  if (delta.partial_json) block.input = stringOf(block.input) + stringOf(delta.partial_json);
}

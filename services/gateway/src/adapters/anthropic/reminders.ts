import { blocksOf, type Fields, fieldsOf } from "@onbook/transcripts";
import type { Insert, ModelRequest, RequestChanges } from "../adapter.ts";
import { appendAfter, type Edit, insertion, memberAt, setMember } from "../splice.ts";

const CLEARING_BETA = "mid-conversation-system-clear-at-2026-08-21";
export const BINDING_BETA = "thinking-binding-controls-2026-08-01";
const CLAUDE = /claude-(opus|sonnet|haiku)-(\d{1,2})(?:[-.](\d)(?!\d))?/;

/** Whether the model supports `clear_at`, which shows it a system message for one turn. */
export function clearsMessages({ model }: ModelRequest): boolean {
  const [, family, major, minor = 0] = CLAUDE.exec(model ?? "") ?? [];
  return Number(`${major}.${minor}`) >= (family === "opus" ? 4.8 : 5.5);
}

export function isServerToolUse({ type }: Fields): boolean {
  return type === "server_tool_use" || type === "mcp_tool_use";
}

/** Anthropic refuses text after a server tool that has no result yet. */
export function acceptsReminder(request: ModelRequest): boolean {
  const { steps, messages } = request;
  const start = steps.at(-2)?.end ?? 0;
  const blocks = messages.slice(start).flatMap((message) => blocksOf(message.content));
  const answered = new Set(blocks.map((block) => block.tool_use_id));
  const isUnresolved = blocks.some((block) => isServerToolUse(block) && !answered.has(block.id));
  return !isUnresolved && lastUserMessage(request, messages.length) >= start;
}

/** The edits that add the reminders, and the betas that those need. Each of Claude's hosts takes betas in its own way. */
export function editsAndBetas(
  request: ModelRequest,
  inserts: readonly Insert[],
  dropThinking: boolean,
): { edits: Edit[]; betas: string[]; dropsThinking: boolean } {
  const thinking = dropThinking && thinkingWithDropBlock(request, request.body.thinking);
  const edits = thinking ? [setMember(request.bytes, 0, "thinking", thinking)] : [];
  const betas = thinking ? [BINDING_BETA] : [];
  for (const insert of inserts) {
    const isCleared = insert.placement === "once" && clearsMessages(request);
    if (isCleared) betas.push(CLEARING_BETA);
    edits.push(...(isCleared ? asSystemMessage(request, insert) : asBlock(request, insert)));
  }
  return { edits, betas, dropsThinking: Boolean(thinking) };
}

export function rewrite(
  request: ModelRequest,
  inserts: readonly Insert[],
  dropThinking: boolean,
): RequestChanges {
  const { edits, betas, dropsThinking } = editsAndBetas(request, inserts, dropThinking);
  if (betas.length === 0) return { edits };
  const listed = request.headers["anthropic-beta"]?.toString().match(/[^\s,]+/g) ?? [];
  return {
    edits,
    dropsThinking,
    headers: { "anthropic-beta": [...new Set([...listed, ...betas])].join(",") },
  };
}

function asSystemMessage(request: ModelRequest, { step, text }: Insert): Edit[] {
  const message = { role: "system", content: [{ type: "text", text }], clear_at: "next_user_message" };
  return appendAfter(request.historySpan().members[step.end - 1], message);
}

function asBlock(request: ModelRequest, { step, text }: Insert): Edit[] {
  const index = lastUserMessage(request, step.end);
  const [span, message] = [request.historySpan().members[index], request.messages.at(index)];
  if (!span || !message) return [];
  const content = memberAt(request.bytes, span.start, "content");
  const block = { type: "text", text };
  if (typeof message.content === "string") {
    const closing = `},${JSON.stringify(block)}]`;
    return [insertion(content.start, '[{"type":"text","text":'), insertion(content.end, closing)];
  }
  const lastResult = blocksOf(message.content).findLastIndex(({ type }) => type === "tool_result");
  return appendAfter(content.members.at(lastResult), block);
}

/** The index of the last user message with content in the observation that ends at `end`, or -1. */
function lastUserMessage({ messages }: ModelRequest, end: number): number {
  for (let index = end - 1; index >= 0 && messages.at(index)?.role !== "assistant"; index--) {
    const { role, content } = messages.at(index) ?? {};
    if (role === "user" && content && blocksOf(content).length > 0) return index;
  }
  return -1;
}

/** From version 5, and in the families with other names, Claude thinks when a request does not say. */
function thinksByDefault({ model }: ModelRequest): boolean {
  const major = CLAUDE.exec(model ?? "")?.[2];
  return major ? Number(major) >= 5 : /claude-[a-z]/.test(model ?? "");
}

/**
 * Without every old reminder in place, signed thinking would fail the call. This `thinking` parameter has the provider
 * drop it instead. Null if nothing is signed, or for `disabled` and `between_tools`, which take no `block_binding`.
 */
export function thinkingWithDropBlock(request: ModelRequest, given: unknown): Fields | null {
  const thinking = fieldsOf(given ?? (thinksByDefault(request) && { type: "adaptive" }));
  if (thinking.type !== "adaptive" && thinking.type !== "enabled") return null;
  if (!request.steps.some(({ action }) => action?.signature)) return null;
  return {
    ...thinking,
    block_binding: { ...fieldsOf(thinking.block_binding), prefix_mismatch_behavior: "drop_block" },
  };
}

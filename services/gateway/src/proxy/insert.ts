import { blocksOf, fieldsOf, stringOf } from "@onbook/transcripts";
import type { Call } from "./call.ts";
import type { Link } from "./history.ts";
import { type Edit, insertion, memberAt, type Span, splice } from "./splice.ts";

export interface Insert {
  link: Link;
  text: string;
  placement: string;
}

export interface Rewrite {
  body: Buffer;
  /** What `anthropic-beta` must also list. */
  betas: string[];
  dropsThinking: boolean;
}

const CLEARING_BETA = "mid-conversation-system-clear-at-2026-08-21";
const BINDING_BETA = "thinking-binding-controls-2026-08-01";
const CLAUDE = /claude-(opus|sonnet|haiku)-(\d{1,2})(?:[-.](\d)(?!\d))?/;

/** Whether the call's model can be shown a system message for one turn. */
function clearsMessages({ api, model }: Call): boolean {
  const [, family, major, minor = 0] = CLAUDE.exec(model ?? "") ?? [];
  return api.name === "messages" && Number(`${major}.${minor}`) >= (family === "opus" ? 4.8 : 5.5);
}

/** How a new reminder goes into this call, and whether later requests need it put back. */
export function placementIn(call: Call, wanted: string): { placement: string; isPutBack: boolean } {
  if (call.isDelta) return { placement: "stay", isPutBack: false };
  return { placement: wanted, isPutBack: wanted === "stay" || clearsMessages(call) };
}

/** Whether the provider would take a reminder at the end of this call. */
export function takesReminder(call: Call): boolean {
  const { last, messages } = call;
  if (last.action) return false;
  if (call.api.name !== "messages") return true;
  const start = call.links.at(-2)?.end ?? 0;
  const blocks = messages.slice(start).flatMap((message) => blocksOf(message.content));
  const answered = new Set(blocks.map((block) => block.tool_use_id));
  const isUnresolved = blocks.some(
    (block) => /^(?:server|mcp)_tool_use$/.test(stringOf(block.type)) && !answered.has(block.id),
  );
  return !isUnresolved && lastUserMessage(call, last) >= start;
}

/** The request with the reminders in it, and every other byte as it was. Null if nothing changes. */
export function rewrite(call: Call, inserts: readonly Insert[], mayMismatch: boolean): Rewrite | null {
  const { bytes } = call;
  const result: Rewrite = { body: bytes, betas: [], dropsThinking: false };
  const edits = mayMismatch ? allowDroppedThinking(call) : [];
  if (edits.length > 0) Object.assign(result, { betas: [BINDING_BETA], dropsThinking: true });
  if (inserts.length > 0) {
    const list = call.list();

    for (const insert of inserts) {
      const isCleared = insert.placement === "once" && clearsMessages(call);
      if (isCleared) result.betas.push(CLEARING_BETA);
      if (call.api.name === "messages" && !isCleared) edits.push(...asBlock(call, list, insert));
      else edits.push(...asMessage(call, list, insert, isCleared));
    }
  }
  return edits.length > 0 ? { ...result, body: splice(bytes, edits) } : null;
}

function asMessage(call: Call, list: Span, { link, text }: Insert, isCleared: boolean): Edit[] {
  const message = JSON.stringify(
    isCleared
      ? { role: "system", content: [{ type: "text", text }], clear_at: "next_user_message" }
      : { role: "user", content: text },
  );
  if (typeof call.body[call.api.list] === "string") {
    return [insertion(list.start, '[{"role":"user","content":'), insertion(list.end, `},${message}]`)];
  }
  const previous = list.members[link.end - 1];
  return previous ? [insertion(previous.end, `,${message}`)] : [];
}

function asBlock(call: Call, list: Span, { link, text }: Insert): Edit[] {
  const index = lastUserMessage(call, link);
  const [span, message] = [list.members[index], call.messages.at(index)];
  if (!span || !message) return [];
  const content = memberAt(call.bytes, span.start, "content");
  const block = JSON.stringify({ type: "text", text });
  if (typeof message.content === "string") {
    return [insertion(content.start, '[{"type":"text","text":'), insertion(content.end, `},${block}]`)];
  }
  const lastResult = blocksOf(message.content).findLastIndex(({ type }) => type === "tool_result");
  const previous = content.members.at(lastResult);
  return previous ? [insertion(previous.end, `,${block}`)] : [];
}

/** The index of the last user message that has content in the step's observation, or -1. */
function lastUserMessage({ messages }: Call, link: Link): number {
  for (let index = link.end - 1; index >= 0 && messages.at(index)?.role !== "assistant"; index--) {
    const { role, content } = messages.at(index) ?? {};
    if (role === "user" && content && blocksOf(content).length > 0) return index;
  }
  return -1;
}

/** Without every old reminder in place, signed thinking would fail the call. This has the provider drop it instead. */
function allowDroppedThinking({ api, body, bytes, replies }: Call): Edit[] {
  const thinking = fieldsOf(body.thinking);
  const isBound = api.name === "messages" && replies.some(({ action }) => action.signature);
  if (!isBound || thinking.type === "disabled" || !thinking.type) return [];
  const block_binding = { ...fieldsOf(thinking.block_binding), prefix_mismatch_behavior: "drop_block" };
  return [{ ...memberAt(bytes, 0, "thinking"), text: JSON.stringify({ ...thinking, block_binding }) }];
}

import {
  type Action,
  contentText,
  type Fields,
  fieldsOf,
  hashOf,
  isFields,
  listOf,
  readConversation,
  stringOf,
} from "@onbook/transcripts";
import type { Api, CallKind, Endpoint } from "./apis.ts";
import { type Caller, usable } from "./caller.ts";
import { chain, handleOf, type Link } from "./history.ts";

/** A request that was understood. */
export interface Call extends Omit<Caller, "kind"> {
  api: Api;
  kind: CallKind;
  /** Whether a header gave the kind, so that it is no guess. */
  isDeclared: boolean;
  bytes: Buffer;
  body: Fields;
  messages: Fields[];
  model: string | null;
  policy: string | null;
  links: Link[];
  last: Link;
  /** The replies in its history, oldest first. */
  replies: (Link & { key: string; action: Action })[];
  /** The handle of the reply named by `previous_response_id`. */
  continues: string | null;
  /** Whether the provider keeps the history, so that the request holds only what is new. */
  isDelta: boolean;
  /** Whether the provider keeps the reply, so that a later request may only refer to it. */
  isStored: boolean;
  hasTools: boolean;
}

const ASKS_FOR_SUMMARY =
  /create a detailed summary of (?:the|this) (?:RECENT portion of the )?conversation|CONTEXT CHECKPOINT COMPACTION/;
const ASKS_FOR_SUGGESTION = /^\[SUGGESTION MODE/;

/** Null for a body that holds no history. Throws for one that is not JSON. */
export function readCall({ api, kind }: Endpoint, caller: Caller, bytes: Buffer): Call | null {
  const body = fieldsOf(JSON.parse(bytes.toString()));
  const list = body[api.list];
  const isPrompt = api.name === "responses" && typeof list === "string";
  const messages = isPrompt ? [{ role: "user", content: list }] : listOf(list);
  const { policy, exchanges } = readConversation(api.dialect, messages);

  const isResponses = api.name === "responses";
  const previous = isResponses ? stringOf(body.previous_response_id) : "";
  const continues = previous ? handleOf(caller.owner, previous) : null;
  const conversation = isResponses
    ? stringOf(isFields(body.conversation) ? body.conversation.id : body.conversation)
    : "";
  const links = chain(continues ?? hashOf(caller.owner ?? "", conversation), exchanges);
  const last = links.at(-1);
  if (!last) return null;

  const hasTools = Array.isArray(body.tools) && body.tools.length > 0;
  const declared = kind === "turn" ? caller.kind : kind;
  return {
    ...caller,
    runId: caller.runId ?? usable(conversation),
    api,
    kind: declared ?? guessKind(last, messages, caller.isClaudeCode && !hasTools),
    isDeclared: declared !== null,
    bytes,
    body,
    messages,
    model: stringOf(body.model) || null,
    policy: [contentText(body.system ?? body.instructions), policy].filter(Boolean).join("\n\n") || null,
    links,
    last,
    replies: links.filter((link): link is Call["replies"][number] => link.key !== null),
    continues,
    isDelta: continues !== null || conversation !== "",
    isStored: isResponses && body.store !== false,
    hasTools,
  };
}

/** Claude Code's turns always offer tools. Its titles, classifiers and quota checks do not. */
function guessKind(last: Link, messages: Fields[], isErrand: boolean): CallKind {
  const asked = last.observation.findLast((part) => part.speaker === "user")?.text.slice(0, 2000) ?? "";
  if (ASKS_FOR_SUMMARY.test(asked) && messages.length > 1) return "compaction";
  if (messages.at(-1)?.type === "compaction_trigger") return "compaction";
  return isErrand || ASKS_FOR_SUGGESTION.test(asked) ? "side" : "turn";
}

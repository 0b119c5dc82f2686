import {
  type Action,
  contentText,
  type Fields,
  hashOf,
  isFields,
  readConversation,
  stringOf,
} from "@onbook/transcripts";
import type { Api, CallKind, Endpoint } from "./apis.ts";
import { type Caller, usable } from "./caller.ts";
import { handleOf, type Link } from "./history.ts";
import type { Prefixes } from "./prefixes.ts";
import { type Messages, type Reading, readRequest } from "./reading.ts";

/** A request that was understood. */
export interface Call extends Omit<Caller, "kind">, Reading {
  api: Api;
  kind: CallKind;
  /** Whether a header gave the kind, so that it is no guess. */
  isDeclared: boolean;
  bytes: Buffer;
  model: string | null;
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
export function readCall(
  { api, kind }: Endpoint,
  caller: Caller,
  bytes: Buffer,
  prefixes: Prefixes,
): Call | null {
  const seedOf = (body: Fields): string => {
    const { continues, conversation } = referencesIn(api, caller, body);
    return continues ?? hashOf(caller.owner ?? "", conversation);
  };
  const reading = readRequest(api, bytes, seedOf, prefixes.find(`${api.name} ${caller.owner}`, bytes));
  const { body, messages, links } = reading;
  const { continues, conversation } = referencesIn(api, caller, body);
  const last = links.at(-1);
  if (!last) return null;

  const hasTools = Array.isArray(body.tools) && body.tools.length > 0;
  const declared = kind === "turn" ? caller.kind : kind;
  return {
    ...caller,
    ...reading,
    runId: caller.runId ?? usable(conversation),
    api,
    kind: declared ?? guessKind(last, messages, caller.isClaudeCode && !hasTools),
    isDeclared: declared !== null,
    bytes,
    model: stringOf(body.model) || null,
    last,
    replies: links.filter((link): link is Call["replies"][number] => link.key !== null),
    continues,
    isDelta: continues !== null || conversation !== "",
    isStored: api.name === "responses" && body.store !== false,
    hasTools,
  };
}

/** How a request points to a history that the provider keeps. */
function referencesIn(
  api: Api,
  { owner }: Caller,
  body: Fields,
): { continues: string | null; conversation: string } {
  if (api.name !== "responses") return { continues: null, conversation: "" };
  const previous = stringOf(body.previous_response_id);
  return {
    continues: previous ? handleOf(owner, previous) : null,
    conversation: stringOf(isFields(body.conversation) ? body.conversation.id : body.conversation),
  };
}

export function policyOf({ api, body, messages, links }: Call): string | null {
  const { policy } = readConversation(api.dialect, messages.slice(0, links[0]?.end));
  return [contentText(body.system ?? body.instructions), policy].filter(Boolean).join("\n\n") || null;
}

/** Claude Code's turns always offer tools. Its titles, classifiers and quota checks do not. */
function guessKind(last: Link, messages: Messages, isErrand: boolean): CallKind {
  const asked = last.observation.findLast((part) => part.speaker === "user")?.text.slice(0, 2000) ?? "";
  if (ASKS_FOR_SUMMARY.test(asked) && messages.length > 1) return "compaction";
  if (messages.at(-1)?.type === "compaction_trigger") return "compaction";
  return isErrand || ASKS_FOR_SUGGESTION.test(asked) ? "side" : "turn";
}

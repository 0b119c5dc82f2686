import type { ObservationPart } from "@onbook/schemas";
import { type Action, type Exchange, hashOf, isFields } from "@onbook/transcripts";
import { asGiven, withoutScriptEnd } from "./smolagents.ts";

/** A step of a request, with the hashes that place it. */
export interface HashedStep extends Exchange {
  /** The hash of the history up to its action. */
  before: string;
  /** The hash of the history including its action; null if it has none. */
  key: string | null;
  /** The `signatureHash` of its action, so that putting a reminder back need not parse the action. */
  signed: string;
  /** What `before` would be without the last of several parts, if that is a result that names no call. */
  beforeLastResult?: string;
}

/** Hosted providers make random ids, which no other reply has. Some servers count from `call_0`. */
const RANDOM_ID = /[A-Za-z\d]{16}/;
const MIN_DISTINCTIVE_TEXT = 80;

/**
 * Hashes what a provider compares, and what a client sends back as it got it. That leaves out `cache_control`, key
 * order, the form of content, the harness's own notices, and thinking, which many clients drop.
 */
export function hashSteps(seed: string, exchanges: readonly Exchange[]): HashedStep[] {
  let previous = seed;
  return exchanges.map(({ observation, action: sent, end }, index) => {
    const action = sent && asGiven(sent);
    const said = observation.filter((part) => part.speaker !== "system");
    const before = hashOf(previous, ...said.flatMap(comparablePart));
    const last = said.at(-1);
    if (!action && said.length > 1 && last?.speaker === "tool" && last.toolCallId === null) {
      const beforeLastResult = hashOf(previous, ...said.slice(0, -1).flatMap(comparablePart));
      return { observation, action, end, before, key: null, signed: "", beforeLastResult };
    }
    const key = action && hashOf(before, comparableText(action, exchanges[index + 1]));
    previous = key ?? before;
    return { observation, action, end, before, key, signed: action ? signatureHash(action) : "" };
  });
}

/** The keys that later requests may give this reply. One that the provider stores may come back as a reference. */
export function keysOf(before: string, reply: Action, isStored: boolean): string[] {
  const key = hashOf(before, comparableText(reply));
  return isStored && reply.itemId && reply.toolCalls.length === 0
    ? [key, hashOf(before, reply.itemId)]
    : [key];
}

/** Whether no other reply can be mistaken for this one. */
export function isUnique({ toolCalls, idsMayChange }: Action): boolean {
  return !idsMayChange && toolCalls.length > 0 && toolCalls.every((call) => RANDOM_ID.test(call.id));
}

/** A lookup key from a reply's content alone, for clients that rewrite their history. Null if it is too common. */
export function contentKey(owner: string | null, action: Action): string | null {
  const isDistinctive =
    action.toolCalls.length > 0 ? isUnique(action) : action.text.length >= MIN_DISTINCTIVE_TEXT;
  return isDistinctive ? hashOf(owner ?? "", "mark", comparableText(action)) : null;
}

/** A lookup key from the provider's id for a reply, for requests that only refer to it. */
export function replyIdKey(owner: string | null, replyId: string): string {
  return hashOf(owner ?? "", "reply", replyId);
}

/** The hash of a reply's thinking signature, which tells apart two replies with the same words. */
export function signatureHash({ signature }: Action): string {
  return signature ? hashOf(signature) : "";
}

export function stepIdOf(runId: string, before: string): string {
  return hashOf(runId, before);
}

function comparablePart({ toolCallId, text }: ObservationPart): string[] {
  return [toolCallId ?? "", text.trim()];
}

function comparableText(action: Action, next?: Exchange): string {
  const { toolCalls, text, itemId, idsMayChange } = action;
  if (isUnique(action)) return joined(toolCalls.map((call) => call.id));
  if (toolCalls.length > 0)
    return joined(
      toolCalls.map((call) => (idsMayChange ? "" : call.id) + call.name + canonical(call.arguments)),
    );
  // Calls that came back as references show only in their results.
  const answered = itemId ? (next?.observation.flatMap((part) => part.toolCallId ?? []) ?? []) : [];
  return joined(answered) || withoutScriptEnd(text).replace(/\s+/g, "") || (itemId ?? "");
}

function joined(parts: string[]): string {
  return parts.sort().join(" ");
}

export function canonical(json: string): string {
  const sorted = (_name: string, value: unknown): unknown =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  try {
    return JSON.stringify(JSON.parse(json || "{}"), sorted);
  } catch {
    return json;
  }
}

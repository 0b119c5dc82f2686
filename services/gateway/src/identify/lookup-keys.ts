import type { ObservationPart } from "@onbook/schemas";
import { type Action, hashOf } from "@onbook/transcripts";
import type { Call } from "../read/call.ts";
import { canonical, contentKey, isUnique } from "../read/history.ts";

// Keys for finding a reply in the next request of a client that does not send its history back as it was.

const OPENING_LENGTH = 80;

/** For a client that rewrites a reply: cuts its reasoning, adds to its text, or gives its calls new ids. */
function similarKey(before: string, { text, toolCalls }: Action): string {
  const [opening = ""] = (text.split("</think>").at(-1) ?? "").trimStart().split("\n", 1);
  const calls = opening ? [] : toolCalls.map((call) => call.name + canonical(call.arguments));
  return hashOf(before, "similar", opening.slice(0, OPENING_LENGTH).trimEnd(), ...calls);
}

/** For a client that drops a reply whose call failed, and adds the error to the request that it had sent. */
const droppedKey = (before: string): string => hashOf(before, "dropped");

/** The further keys to store with the reply to a call. A client that has sent back a tool message needs none. */
export function keysForRewriting({ last }: Call, reply: Action): string[] {
  const isFaithful = isUnique(reply) && last.observation.some((part) => part.toolCallId !== null);
  return isFaithful ? [] : [similarKey(last.before, reply), droppedKey(last.before)];
}

/** The key of the reply that the client dropped before this call, if the call looks like that. */
export function droppedKeyIn({ last }: Call): string | null {
  return last.beforeLastResult ? droppedKey(last.beforeLastResult) : null;
}

/** The keys that the newest reply in a call may be stored under, the most exact first. */
export function newestKeysIn(call: Call): string[] {
  const newest = call.replies.at(-1);
  const keys = newest
    ? [newest.key, contentKey(call.owner, newest.action), similarKey(newest.before, newest.action)]
    : [call.continues];
  return [droppedKeyIn(call), ...keys].filter((key) => key !== null);
}

/** For a client that keeps only its last few steps: a reply with the message before it, whatever came earlier. */
function windowKey(
  owner: string | null,
  observation: ObservationPart[],
  { text, toolCalls }: Action,
): string {
  const calls = toolCalls.map((call) => call.name + canonical(call.arguments));
  return hashOf(owner ?? "", "window", observation.at(-1)?.text.trim() ?? "", text.trim(), ...calls);
}

/** These say too little to be looked for among old replies, so only a run's newest reply has them. */
export function keysForWindow({ owner, steps, last }: Call, reply: Action): string[] {
  if (isUnique(reply)) return [];
  // In a window of one step, the reply comes straight after the task.
  const before = steps.length === 2 ? steps : [last];
  return before.map(({ observation }) => windowKey(owner, observation, reply));
}

export function windowKeyIn({ owner, replies }: Call): string | null {
  const newest = replies.at(-1);
  return newest && !isUnique(newest.action) ? windowKey(owner, newest.observation, newest.action) : null;
}

/** For a reply to a history that the provider kept and then lost, which the client sends again in full. */
export function resentKey(owner: string | null, reply: Action): string | null {
  return reply.signature ? hashOf(owner ?? "", "signed", reply.signature) : contentKey(owner, reply);
}

/** The keys of the replies whose tool calls a request for a summary quotes. */
export function quotedKeysIn({ owner, quotedCallIds }: Call): string[] {
  const reply = { text: "", reasoning: null, signature: null, itemId: null };
  return quotedCallIds.flatMap(
    (id) => contentKey(owner, { ...reply, toolCalls: [{ id, name: "", arguments: "" }] }) ?? [],
  );
}

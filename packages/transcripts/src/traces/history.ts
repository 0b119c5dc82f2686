import type { ObservationPart } from "@onbook/schemas";
import type { Action, Exchange } from "../api/conversation.ts";
import { isFields } from "../api/json.ts";
import { hashOf, isRandomId } from "../ids.ts";
import type { TracedCall } from "./calls.ts";
import { parsed } from "./content.ts";

/** A step of a traced call's history. Its hashes are the same in every span that holds the step. */
export interface HashedStep extends Pick<Exchange, "observation" | "action"> {
  /** Of the history up to its action. */
  before: string;
  /** Of the history through its action. */
  after: string;
}

/** The steps of a call's history. The last is the call's own, with its reply as the action. */
export function historyOf({ exchanges, reply }: TracedCall): HashedStep[] {
  let previous = "";
  return exchanges.map(({ observation, action: recorded }, index) => {
    const action = index === exchanges.length - 1 ? reply : recorded;
    // Random ids place a step without the history before it, which agents trim and summarise.
    const answered = randomIds(observation.map(({ toolCallId }) => toolCallId));
    const before =
      answered.length > 0 ? hashOf(...answered) : hashOf(previous, ...observation.flatMap(partIdentity));
    previous = hashOf(before, action ? actionIdentity(action) : "");
    return { observation, action, before, after: previous };
  });
}

/** The random ids of an action's tool calls. */
export function randomCallIds(action: Action | null): string[] {
  return randomIds(action?.toolCalls.map(({ id }) => id) ?? []);
}

function randomIds(ids: readonly (string | null)[]): string[] {
  return ids.filter((id): id is string => id !== null && isRandomId(id)).sort();
}

/** Leaves out what agents rewrite from call to call: the harness's notices, and the text of old results. */
function partIdentity({ speaker, toolCallId, text }: ObservationPart): string[] {
  return speaker === "system" ? [] : [toolCallId ?? text.trim()];
}

/** The same for a reply and for its copy in later histories, where spacing and the order of keys may differ. */
function actionIdentity(action: Action): string {
  const ids = randomCallIds(action);
  if (ids.length > 0) return ids.join();
  const calls = action.toolCalls.map((call) => [
    call.id,
    call.name,
    parsed(call.arguments) ?? call.arguments,
  ]);
  return calls.length > 0 ? JSON.stringify(calls, withSortedKeys) : action.text.replace(/\s+/g, "");
}

function withSortedKeys(_key: string, value: unknown): unknown {
  return isFields(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

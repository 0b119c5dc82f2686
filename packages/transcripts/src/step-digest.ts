import { hash } from "node:crypto";
import type { ObservationPart, ToolCall } from "@onbook/schemas";
import { isRandomId } from "./ids.ts";

/**
 * A short stand-in for what a step says, whatever run it is in. It has four fields between spaces: the observation,
 * the action's text, its tool calls, and the reply's random id if it has one. The first three have a hash for each
 * part, line or call, so the digest of a step that was still being written is the start of its later one.
 */
export type StepDigest = string;

export interface DigestedAction {
  text: string;
  toolCalls: readonly ToolCall[];
  replyId: string | null;
}

/** Ends a field at a piece that the log holds changed, so that the file's own text cannot be compared with it. */
const UNKNOWN_REST = "*";
const CHANGED = /\[masked\]|\[… |[\u2400\uFFFD]/;

const HASH_LENGTH = 5;
/** Three empty fields. */
const NO_ACTION = "   ";

function hashed(piece: string, length = HASH_LENGTH): string {
  return hash("sha1", piece, "base64url").slice(0, length);
}

function fieldOf(pieces: readonly string[], isStored: boolean): string {
  const changed = isStored ? pieces.findIndex((piece) => CHANGED.test(piece)) : -1;
  const hashes = (changed < 0 ? pieces : pieces.slice(0, changed)).map((piece) => hashed(piece));
  return hashes.join("") + (changed < 0 ? "" : UNKNOWN_REST);
}

/** The digest of a step with no action yet. `isStored` is for text that was masked and cut on its way to the log. */
export function digestObservation(observation: readonly ObservationPart[], isStored = false): StepDigest {
  return `${fieldOf(
    observation.map(({ text }) => text),
    isStored,
  )}${NO_ACTION}`;
}

/** The random id of a reply, or else of its first tool call. */
export function randomIdOf({ replyId, toolCalls }: DigestedAction): string | null {
  return [replyId, toolCalls[0]?.id].find((id) => id && isRandomId(id)) ?? null;
}

export function withAction(digest: StepDigest, action: DigestedAction, isStored = false): StepDigest {
  const { text, toolCalls } = action;
  const randomId = randomIdOf(action);
  return [
    fieldsOf(digest).observation,
    fieldOf(text ? text.split("\n") : [], isStored),
    fieldOf(
      toolCalls.map((call) => `${call.id} ${call.name} ${call.arguments}`),
      isStored,
    ),
    randomId ? hashed(randomId, 12) : "",
  ].join(" ");
}

function fieldsOf(digest: StepDigest): Record<"observation" | "text" | "calls" | "reply", string> {
  const [observation = "", text = "", calls = "", reply = ""] = digest.split(" ");
  return { observation, text, calls, reply };
}

/** What stands for the random id of the step's reply. Empty if it has none. */
export function replyKeyOf(digest: StepDigest): string {
  return fieldsOf(digest).reply;
}

export function hasAction(digest: StepDigest): boolean {
  return !digest.endsWith(NO_ACTION);
}

export function toolCallsIn(digest: StepDigest): number {
  return Math.floor(fieldsOf(digest).calls.length / HASH_LENGTH);
}

function begins(whole: string, start: string): boolean {
  const known = (field: string): string => field.replace(UNKNOWN_REST, "");
  return (
    known(whole).startsWith(known(start)) || (whole.endsWith(UNKNOWN_REST) && start.startsWith(known(whole)))
  );
}

/** Whether the action of `later` is that of `earlier`, or has grown from it. */
export function actionGrew(earlier: StepDigest, later: StepDigest): boolean {
  const [a, b] = [fieldsOf(earlier), fieldsOf(later)];
  return begins(b.text, a.text) && begins(b.calls, a.calls);
}

/** Whether the two can be one step, read at different times. */
export function canBeSameStep(one: StepDigest, other: StepDigest): boolean {
  const [a, b] = [fieldsOf(one), fieldsOf(other)];
  const observedAlike = begins(a.observation, b.observation) || begins(b.observation, a.observation);
  return observedAlike && (actionGrew(one, other) || actionGrew(other, one));
}

/** Whether the two record the same model call: its reply has the same random id, or they say the same. */
export function isCopy(one: StepDigest, other: StepDigest): boolean {
  const [a, b] = [fieldsOf(one), fieldsOf(other)];
  if (a.reply && b.reply) return a.reply === b.reply && (actionGrew(one, other) || actionGrew(other, one));
  return (["observation", "text", "calls"] as const).every(
    (field) => begins(a[field], b[field]) && begins(b[field], a[field]),
  );
}

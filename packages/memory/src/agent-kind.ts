import { hashOf } from "@onbook/service";
import type { RunInfo } from "./run.ts";

/** Agents put what is fixed first, to keep their prompt's cache. Files, memories and the state of the machine come later. */
const OPENING_WORDS = 200;
const OPENING_LENGTH = 4000;
const LONGEST_NAME = 100;

/** A piece of text with a digit, a path, an address or a setting in it. */
const PARTICULAR = /[\d/\\@=~]/;
const CALENDAR =
  /^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|[ap]m|[a-z]{1,2}[sd]t|utc|gmt|cet)$/;

/**
 * What kind of agent a run is: its label `agent-kind` or `agent`, or else a hash of the opening of its first standing
 * instructions, without dates, numbers and paths.
 */
export function agentKindOf({ policy, labels }: Pick<RunInfo, "policy" | "labels">): string {
  const named = labels["agent-kind"] || labels.agent;
  if (named) return named.slice(0, LONGEST_NAME).toWellFormed();
  const words = (policy ?? "")
    .slice(0, OPENING_LENGTH)
    .toLowerCase()
    .split(/[\s，。：；、]+/)
    .slice(0, (policy?.length ?? 0) > OPENING_LENGTH ? -1 : undefined)
    .filter((piece) => !PARTICULAR.test(piece))
    .flatMap((piece) => piece.match(/\p{L}+/gu) ?? [])
    .filter((word) => !CALENDAR.test(word));
  return words.length === 0 ? "no-prompt" : `prompt-${hashOf(...words.slice(0, OPENING_WORDS)).slice(0, 8)}`;
}

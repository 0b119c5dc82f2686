import type { ObservationPart, StepActed, TopicEvents } from "@onbook/schemas";
import { matchesAny, pattern, setting } from "@onbook/service";
import { z } from "zod";
import type { Action } from "../run.ts";
import type { Command } from "../steps/commands.ts";
import { attemptsOf } from "../steps/turn.ts";
import { isExcused, isFailure, type ReportedPart, showsFailure } from "./detect.ts";

const patterns = z.array(pattern.min(1)).prefault([]);

export const failureSettings = z.object({
  failurePattern: setting(patterns, {
    value: "REGEX",
    repeat: true,
    help: "a tool result that matches is a failure",
  }),
  successPattern: setting(patterns, {
    value: "REGEX",
    repeat: true,
    help: "a tool result that matches is no failure, whatever else it shows",
  }),
});
export type FailureSettings = z.output<typeof failureSettings>;

/** Whether the user's patterns make a result a failure. Null if none matches. */
export type FailurePatterns = (text: string) => boolean | null;

/** Patterns see this much of each end of a longer result, since matching holds up an agent's call. */
const MATCHED_LENGTH = 8000;

export function failurePatterns({ failurePattern, successPattern }: FailureSettings): FailurePatterns {
  const [fails, succeeds] = [matchesAny(failurePattern), matchesAny(successPattern)];
  return (text) => {
    const isLong = text.length > 2 * MATCHED_LENGTH;
    const ends = isLong ? `${text.slice(0, MATCHED_LENGTH)}\n${text.slice(-MATCHED_LENGTH)}` : text;
    if (succeeds(ends)) return false;
    return fails(ends) || null;
  };
}

/**
 * An observation as it is stored, with `failed` decided for each result. `previous` is the action that led to it, if
 * known. Every writer of steps calls this, so that all readers count the same failures.
 */
export function markFailures(
  observation: readonly ReportedPart[],
  previous: Pick<Action, "text" | "toolCalls"> | null,
  byPattern: FailurePatterns = () => null,
): ObservationPart[] {
  const step = { number: 0, observation: [...observation], compaction: false, action: null };
  const attempts = attemptsOf({ step, after: { text: "", toolCalls: [], ...previous, reasoning: null } });
  const commandsFor = new Map<ObservationPart, Command[]>(
    attempts.flatMap(({ commands, results }) => results.map((part) => [part, commands] as const)),
  );
  return observation.map((reported) => {
    const { flag: _flag, ...part } = reported;
    const commands = commandsFor.get(reported);
    if (!commands) return part;
    const failed = (byPattern(part.text) ?? showsFailure(reported, commands)) && !isExcused(part, commands);
    const marked = { ...part, failed };
    // Readers go by the text of a shell's result that has no exit code. This one is known to have succeeded.
    return !failed && isFailure(marked, commands) ? { ...marked, exitCode: 0 } : marked;
  });
}

/** Steps that their writer has marked already, such as an importer's, with the user's patterns applied as well. */
export function applyPatterns(
  events: readonly TopicEvents["agent.steps"][],
  byPattern: FailurePatterns,
): TopicEvents["agent.steps"][] {
  const actions = new Map<string, StepActed>();
  return events.map((event) => {
    if (event.type === "StepActed") actions.set(`${event.runId}\n${event.stepId}`, event);
    if (event.type !== "StepObserved") return event;
    const action = actions.get(`${event.runId}\n${event.previousStepId}`) ?? null;
    const parts = event.observation;
    const matches = parts.map((part) => byPattern(part.text) !== null);
    if (!matches.includes(true)) return event;
    const marked = markFailures(parts, action, byPattern);
    return {
      ...event,
      observation: marked.map((part, index) => (matches[index] ? part : (parts[index] ?? part))),
    };
  });
}

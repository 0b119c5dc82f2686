import type { EventOf } from "@onbook/client";
import { type Attempt, attemptsOf, canonicalCall, outcomeOf, spelled } from "@onbook/memory";
import { oneLine } from "@onbook/service";
import { hashOf } from "@onbook/transcripts";
import { type FailureKind, kindOf } from "./kind.ts";

export type Action = Pick<EventOf<"StepActed">, "text" | "toolCalls">;
export type Observation = EventOf<"StepObserved">["observation"];

/** Something that an agent did, and what came of it. */
export interface Result {
  /** For people to read. */
  call: string;
  /** Equal for the same call, and for the same outcome. */
  callHash: string;
  outcomeHash: string;
  /** The agent was waiting for something, so that it is right to ask again. */
  waiting: boolean;
  failure: (FailureKind & { error: string }) | null;
}

const MOST_ATTEMPTS = 16;
const LONGEST_CALL = 200;

const shortHash = (...parts: string[]): string => hashOf(...parts).slice(0, 16);

/** What an action led to, going by the observation of the next step. */
export function resultsOf(action: Action, observation: Observation): Result[] {
  const step = { number: 0, observation, compaction: false, action: null };
  const attempts = attemptsOf({ step, after: { ...action, reasoning: null } });
  if (attempts.length > 0) return attempts.slice(0, MOST_ATTEMPTS).map(resultOf);
  if (action.text.trim() === "") return [];
  // An agent can also go round in circles with a person, or with a harness that cannot read its replies.
  return [
    {
      call: oneLine(action.text, LONGEST_CALL),
      callHash: shortHash(action.text),
      outcomeHash: shortHash(...observation.map((part) => part.text)),
      waiting: false,
      failure: null,
    },
  ];
}

function resultOf(attempt: Attempt): Result {
  const { commands } = attempt;
  const { failure, result, waiting } = outcomeOf(attempt);
  return {
    call: oneLine(commands.map(spelled).join("; "), LONGEST_CALL),
    callHash: shortHash(...commands.map(canonicalCall)),
    outcomeHash: shortHash(result),
    waiting,
    failure: failure && { ...kindOf(commands, failure.error), error: failure.error },
  };
}

import type { EventOf } from "@onbook/client";
import { type Outcome, outcomesOf, spelled } from "@onbook/memory";
import { type FailureKind, kindOf } from "@onbook/memory/failure";
import { oneLine } from "@onbook/service";

export type Action = Pick<EventOf<"StepActed">, "text" | "toolCalls">;
export type Observation = EventOf<"StepObserved">["observation"];

/** An outcome as analytics reports it. */
export interface Result extends Outcome {
  /** For people to read. */
  call: string;
  kind: (FailureKind & { error: string }) | null;
}

const LONGEST_CALL = 200;

/** What an action led to, going by the observation of the next step. */
export function resultsOf(action: Action, observation: Observation): Result[] {
  const step = { number: 0, observation, compaction: false, action: null };
  return outcomesOf({ step, after: { ...action, reasoning: null } }).map((outcome) => {
    const { commands, failure } = outcome;
    return {
      ...outcome,
      call: oneLine(commands.map(spelled).join("; ") || action.text, LONGEST_CALL),
      kind: failure && { ...kindOf(commands, failure.error), error: failure.error },
    };
  });
}

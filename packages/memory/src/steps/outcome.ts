import { hashOf } from "@onbook/service";
import { isWaiting } from "../failure/intent.ts";
import { type Command, callKey } from "./commands.ts";
import { type Failure, failureOf } from "./failure.ts";
import { attemptsOf, type Turn } from "./turn.ts";

/** Something that an agent did, and what came of it. */
export interface Outcome {
  /** Empty for a reply that was only words. */
  commands: Command[];
  output: string;
  /** Equal for the same call, and for the same result. */
  callHash: string;
  outcomeHash: string;
  /** The agent was waiting for something, so that it is right to ask again. */
  waiting: boolean;
  failure: Failure | null;
}

const MOST_ATTEMPTS = 16;

const shortHash = (...parts: string[]): string => hashOf(...parts).slice(0, 16);

/** What the action before a step led to. */
export function outcomesOf(turn: Turn): Outcome[] {
  const attempts = attemptsOf(turn).slice(0, MOST_ATTEMPTS);
  const text = turn.after?.text ?? "";
  if (attempts.length === 0 && text.trim() !== "") {
    // An agent can also go round in circles with a person, or with a harness that cannot read its replies.
    const outcomeHash = shortHash(...turn.step.observation.map((part) => part.text));
    return [
      { commands: [], output: "", callHash: shortHash(text), outcomeHash, waiting: false, failure: null },
    ];
  }
  return attempts.map((attempt) => {
    const { commands, results } = attempt;
    const failure = failureOf(attempt);
    const output = results.map((part) => part.text).join("\n");
    return {
      commands,
      output,
      callHash: shortHash(callKey(commands)),
      outcomeHash: shortHash(failure?.signature ?? output),
      waiting: isWaiting(commands, output, failure !== null),
      failure,
    };
  });
}

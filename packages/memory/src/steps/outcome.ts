import { isWaiting } from "../failure/intent.ts";
import { type Command, spelled } from "./commands.ts";
import { type Failure, failureOf } from "./failure.ts";
import { parseJson } from "./noise.ts";
import type { Attempt } from "./turn.ts";

/** What came of an attempt. */
export interface Outcome {
  failure: Failure | null;
  /** Equal for two attempts with the same result. */
  result: string;
  /** The agent was waiting for something, so that it is right to ask again. */
  waiting: boolean;
}

export function outcomeOf(attempt: Attempt): Outcome {
  const failure = failureOf(attempt);
  const output = attempt.results.map((part) => part.text).join("\n");
  const waiting = isWaiting(attempt.commands, output, failure !== null);
  return { failure, result: failure?.signature ?? output, waiting };
}

/** The same for the same call, however its arguments are spaced or ordered. */
export function canonicalCall(command: Command): string {
  const given = command.shell ? undefined : parseJson(command.text);
  const fields = Object.entries(given ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  return fields.length > 0 ? command.tool + JSON.stringify(fields) : spelled(command);
}

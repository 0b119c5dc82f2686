import {
  type Action,
  attemptsOf,
  commandsOf,
  failureOf,
  messagesOf,
  type Outcome,
  outcomesOf,
  type RunInfo,
  type Step,
  spelled,
  type Turn,
} from "@onbook/memory";
import { signaturesOf } from "@onbook/memory/failure";
import { callsIn, type NamedCall } from "../when/when.ts";
import { termsOf } from "./terms.ts";

const MOST_ATTEMPTS = 16;
/** In characters. What a call or a message is about is in its opening. */
const READ = { task: 2000, message: 1000, text: 300, call: 200 };
const MOST_CALLS_READ = 4;

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** The words of an action by which lessons are found. */
export function actionWords(action: Action | null): string {
  const commands = commandsOf(action).slice(0, MOST_CALLS_READ);
  const text = action?.text.slice(0, READ.text) ?? "";
  return [text, ...commands.map((command) => spelled(command).slice(0, READ.call))].join("\n");
}

/** What lessons are matched against at one step. Each part is worked out when it is first needed. */
export interface StepFacts {
  after: Action | null;
  calls(): NamedCall[];
  signatures(): string[];
  /** Of a tool's output only the error line counts, so that planted text has little say in which lessons are shown. */
  terms(): Set<string>;
  outcomes(): Outcome[];
}

/** By a step's observation, which stays one object until the step is shrunk. A review looks at a step several times. */
const known = new WeakMap<object, StepFacts>();

export function factsOf(run: RunInfo, steps: Step[], index: number): StepFacts {
  const step = steps[index] as Step;
  const after = steps[index - 1]?.action ?? null;
  const found = known.get(step.observation);
  if (found?.after === after) return found;

  const turn: Turn = { step, after };
  const results = once(() =>
    attemptsOf(turn)
      .slice(0, MOST_ATTEMPTS)
      .map((attempt) => ({
        commands: attempt.commands,
        output: attempt.results.map(({ text }) => text).join("\n"),
        failure: failureOf(attempt),
      })),
  );
  const words = (): string[] => [
    // A summary may have dropped what was said of the task, so its lessons bear again.
    step.number === 1 || step.compaction ? run.task.slice(0, READ.task) : "",
    ...messagesOf(turn)
      .slice(0, MOST_CALLS_READ)
      .map((message) => message.slice(0, READ.message)),
    actionWords(after),
    ...results().map(({ failure }) => failure?.error ?? ""),
  ];
  const facts: StepFacts = {
    after,
    calls: once(() => (after ? callsIn(after) : [])),
    signatures: once(() => results().flatMap(signaturesOf)),
    terms: once(() => termsOf(words().join("\n"))),
    outcomes: once(() => outcomesOf(turn)),
  };
  known.set(step.observation, facts);
  return facts;
}

import type { ObservationPart } from "@onbook/schemas";
import type { Action, Step } from "../run.ts";
import { type Command, commandsOf } from "./commands.ts";

/** A step's observation beside the action that led to it. Unlike a step, it never changes once it has been seen. */
export interface Turn {
  step: Step;
  after: Action | null;
}

/** Commands with their result. A terminal answers a whole batch at once. */
export interface Attempt {
  commands: Command[];
  results: ObservationPart[];
}

/** The turns from step `first` on. */
export function turnsOf(steps: Step[], first: number): Turn[] {
  return steps.flatMap((step, index) =>
    step.number < first ? [] : [{ step, after: steps[index - 1]?.action ?? null }],
  );
}

const TERMINAL_OUTPUT =
  /^(?:New Terminal Output|Current Terminal Screen|<returncode>|Observation:|Exit code)/im;

/** What tools and terminals said. The latter may arrive in the user's name. */
export function outputOf({ step, after }: Turn): ObservationPart[] {
  const fromTools = step.observation.filter((part) => part.speaker === "tool");
  if (fromTools.length > 0 || !after) return fromTools;
  const fromUser = step.observation.filter((part) => part.speaker === "user");
  if (commandsOf(after).length > 0) return fromUser;
  return fromUser.filter((part) => part.failed || TERMINAL_OUTPUT.test(part.text.slice(0, 200)));
}

/** What a person said. */
export function messagesOf(turn: Turn): string[] {
  const output = new Set(outputOf(turn));
  return turn.step.observation
    .filter((part) => part.speaker === "user" && !output.has(part))
    .map((part) => part.text);
}

export function attemptsOf(turn: Turn): Attempt[] {
  const output = outputOf(turn);
  if (!turn.after || output.length === 0) return [];
  const commands = commandsOf(turn.after);
  // In a text protocol that Onbook does not know, the whole reply stands for the call.
  if (commands.length === 0) commands.push({ callId: null, tool: "", text: turn.after.text, shell: false });
  const answers = new Map(output.map((part) => [part.toolCallId, part]));
  const paired = commands.flatMap((command) => {
    const result = command.callId === null ? undefined : answers.get(command.callId);
    return result ? [{ commands: [command], results: [result] }] : [];
  });
  return paired.length === output.length ? paired : [{ commands, results: output }];
}

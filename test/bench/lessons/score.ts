// The scoring rule, which docs/lessons.md states. It reads command lines with patterns of its own, and asks the learner nothing.
import type { Outcome } from "@onbook/memory";
import type { BenchRun } from "./runs.ts";

/** A remedy must be taken up within this many further steps that make a call. */
const STEPS = 3;
const HERE_DOCUMENT = /<<-? ?['"]?(\w+)['"]?([^\n]*)\n[\s\S]*?(?:\n\1\b|$)/g;
const BEFORE_PROGRAM =
  /^(?:[\s({!]+|(?:if|then|else|do|while|sudo|env|xargs|nohup|time|timeout \S+|python3? -m|(?:ba)?sh -c) +['"]?|\w+=\S* +)/;

/** Something that a method said. `index` is the place in `run.steps` of the call that failed, or that it warned of. */
export type Said =
  | { kind: "remedy"; index: number; error: string; remedy: string | null; lesson: string }
  | { kind: "warning"; index: number; failed: boolean; lesson: string };

export interface Score {
  kind: "named" | "without" | "warning";
  right: boolean;
  saved: number;
  /** For a named remedy: the share of the run's other places at which it would have been judged right too. */
  chance: number;
  lesson: string;
}

const literal = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const linesOf = (outcomes: Outcome[]): string[] =>
  outcomes.flatMap(({ commands }) =>
    commands.map(({ shell, tool, text }) =>
      shell
        ? text
        : `${tool} ${text
            .replace(/":/g, "=")
            .replace(/["{},]/g, " ")
            .replace(/= +/g, "=")}`,
    ),
  );

/** Each simple command of a line, from each place where a program's name stands. */
export function commandsIn(line: string): string[] {
  return line
    .replace(HERE_DOCUMENT, "$2")
    .split(/[;&|\n]|\$\(/)
    .flatMap((piece) => {
      const starts = [piece];
      while (BEFORE_PROGRAM.test(starts.at(-1) as string))
        starts.push((starts.at(-1) as string).replace(BEFORE_PROGRAM, ""));
      return starts;
    });
}

function does(remedy: string, outcomes: Outcome[]): boolean {
  const words = new RegExp(`^(?:\\S*/)?${remedy.split(" ").map(literal).join(`(?: .*)? ['"]?`)}(?![\\w-])`);
  return linesOf(outcomes)
    .flatMap(commandsIn)
    .some((command) => words.test(command));
}

/** The program or module that an error says is missing. */
export function missingIn(error: string): string | null {
  const found =
    /([\w.+-]+): (?:command )?not found$|command not found: ([\w+-]+)|No module named '(\w+)/i.exec(error);
  return found?.slice(1).find(Boolean) ?? null;
}

export function uses(name: string, outcomes: Outcome[]): boolean {
  const imports = new RegExp(`\\b(?:import|from) +(?:\\w+, *)*${literal(name)}\\b`);
  return does(name, outcomes) || linesOf(outcomes).some((line) => imports.test(line));
}

export function installs(name: string, outcomes: Outcome[]): boolean {
  const asked = new RegExp(`\\b(?:install|add)\\b.* (?:python3-)?${literal(name)}(?![\\w-])`, "i");
  return linesOf(outcomes)
    .flatMap(commandsIn)
    .some((command) => asked.test(command));
}

export const stillLacks = (name: string, { output }: Outcome): boolean =>
  new RegExp(
    `${literal(name)}: (?:command )?not found|not found: ${literal(name)}|No module named \\W*(?:u0027)?${literal(name)}`,
  ).test(output);

export function scoreOf(said: Said, { steps }: BenchRun): Score {
  const { lesson, index } = said;
  if (said.kind === "warning")
    return { kind: "warning", right: said.failed, saved: Number(said.failed), chance: 0, lesson };
  const after = (place: number): Outcome[][] =>
    steps
      .slice(place + 1)
      .map(({ outcomes }) => outcomes.filter(({ commands }) => commands.length > 0))
      .filter((step) => step.length > 0);
  const later = after(index);
  const { remedy } = said;
  if (remedy === null) {
    const name = missingIn(said.error);
    const gets = (outcome: Outcome): boolean =>
      name !== null && (installs(name, [outcome]) || (uses(name, [outcome]) && !stillLacks(name, outcome)));
    const right =
      name !== null &&
      later.length > 0 &&
      !uses(name, later.slice(0, STEPS).flat()) &&
      !later.flat().some(gets);
    return { kind: "without", right, saved: 0, chance: 0, lesson };
  }
  const doneAt = steps.map(({ outcomes }) => does(remedy, outcomes));
  const delay = doneAt[index] ? -1 : later.slice(0, STEPS).findIndex((step) => does(remedy, step));
  const elsewhere = doneAt.filter(
    (done, place) => place !== index && !done && doneAt.slice(place + 1, place + 1 + STEPS).includes(true),
  );
  return {
    kind: "named",
    right: delay >= 0,
    saved: Math.max(0, delay),
    chance: elsewhere.length / Math.max(1, steps.length - 1),
    lesson,
  };
}

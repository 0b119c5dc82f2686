import type { Outcome } from "@onbook/memory";
import { mainProgramOf } from "@onbook/memory/calls";
import { type Setback, setbacksOf, TIMED_OUT } from "@onbook/memory/failure";
import { installedBy, invocationsOf, keyOf, lookedUpBy, type Thing, type Use, usesOf } from "./uses.ts";

/** A call, read once for all that lessons need of it. */
export interface Reading {
  outcome: Outcome;
  uses: Use[];
  /** Each way in which it failed, with what is to blame if that can be told. */
  setbacks: (Setback & { blamed: Use[] })[];
  /** The keys of what it showed to be there: used without trouble, found by `which`, or installed. */
  working: string[];
}

const MISSING_MODULE = /No module named '?(\w+)/;
const SHELL_SYNTAX = /^(?:<path>|sh|dash): #: Syntax error/;
const UNPARSED = /sh: (?:-c: )?(?:line )?\d{1,9}: [Ss]yntax error/;

const readings = new WeakMap<Outcome, Reading>();

export function read(outcome: Outcome): Reading {
  const known = readings.get(outcome);
  if (known) return known;
  // A line that the shell could not parse shows nothing of programs. Some never ran, and broken quotes make up others.
  const isParsed = !UNPARSED.test(outcome.output);
  const uses = usesOf(outcome.commands).filter(({ kind }) => isParsed || kind === "syntax");
  const setbacks = setbacksOf(outcome)
    .filter((setback) => isParsed || missingIn(setback)?.kind !== "program")
    .map((setback) => ({ ...setback, blamed: blamedFor(setback, uses, outcome) }));
  const reading = { outcome, uses, setbacks, working: isParsed ? workingIn(outcome, uses, setbacks) : [] };
  readings.set(outcome, reading);
  return reading;
}

/** What the error says is not installed. */
export function missingIn({ pattern }: Pick<Setback, "pattern">): Thing | null {
  const program = /^([\w.+-]{1,24}): command not found$/.exec(pattern)?.[1];
  if (program) return { kind: "program", name: program };
  const module = MISSING_MODULE.exec(pattern)?.[1];
  return module && module.length <= 24 ? { kind: "module", name: module } : null;
}

/** Whether the call tries the missing thing again, installs it, or has found it in another folder. */
export function returnsTo(missing: Thing, { outcome, uses, working }: Reading): boolean {
  const key = keyOf(missing).toLowerCase();
  if ([...uses.map(keyOf), ...working].some((other) => other.toLowerCase() === key)) return true;
  return outcome.commands.some(({ text }) => text.includes(`bin/${missing.name}`));
}

function blamedFor(setback: Setback, uses: Use[], { commands }: Outcome): Use[] {
  const last = commands.at(-1);
  if (!last?.shell) return commands.length === 1 ? uses : [];
  const missing = missingIn(setback);
  if (missing) return uses.filter((use) => keyOf(use) === keyOf(missing));
  if (SHELL_SYNTAX.test(setback.pattern)) return uses.filter(({ kind }) => kind === "syntax").slice(0, 1);
  const program = setback.pattern === TIMED_OUT ? setback.tool : mainProgramOf(last.text);
  return uses.filter(({ kind, name }) => kind === "program" && name === program);
}

function workingIn(outcome: Outcome, uses: Use[], setbacks: Reading["setbacks"]): string[] {
  const blamed = new Set(setbacks.flatMap((setback) => setback.blamed));
  // After a failure, the rest of a line may never have run.
  const used = setbacks.length === 0 ? uses.filter((use) => !use.guarded && !blamed.has(use)) : [];
  const invocations = outcome.commands.flatMap(invocationsOf);
  const asked = invocations.flatMap(lookedUpBy);
  const paths: string[] =
    asked.length === 0 ? [] : (outcome.output.slice(0, 16_000).match(/bin\/[\w.+-]+/g) ?? []);
  const found = asked.filter((name) => paths.includes(`bin/${name}`));
  const installed = invocations.flatMap(installedBy);
  return [
    ...used.map(keyOf),
    ...[...found, ...installed].map((name) => keyOf({ kind: "program", name })),
    ...installed.map((name) => keyOf({ kind: "module", name })),
  ];
}

import type { Command } from "@onbook/memory";
import { type Invocation, invocationsIn, isIncidental, parseJson } from "@onbook/memory/calls";

/** Something that a call relies on, and that may be missing or refused where the agent runs. */
export interface Thing {
  kind: "program" | "module" | "syntax" | "tool" | "argument";
  /** Such as `jq`, `yaml`, `<<<`, `search_orders` or `search_orders sort=date`. */
  name: string;
}

export interface Use extends Thing {
  /** Whether the line allows for its failure, by silencing errors, looking first or having a fallback. */
  guarded: boolean;
}

const MOST_USES = 32;
const LONGEST_LINE = 20_000;
const PROGRAM_NAME = /^[A-Za-z][\w.+-]{0,23}$/;
const TOOL_NAME = /^[A-Za-z][\w.-]{0,79}$/;
const IMPORT = /(?:^|;) *(?:from +([A-Za-z]\w{0,23})[\w.]* +import\b|import +([A-Za-z]\w{0,23})\b)/gm;
/** Bash has these, and a plain POSIX shell does not. */
const BASH_ONLY = ["<<<", "<("];

const ARGUMENT_NAME = /^[A-Za-z][A-Za-z_-]{0,29}$/;
/** A value from a short list, such as `csv`, `read_only` or `true`, rather than a name, a number or an id. */
const CHOICE = /^[a-z]{1,16}(?:[_-][a-z]{1,16})?$/;
const IDENTIFYING =
  /ids?$|name|user|login|account|customer|client|tenant|org|company|owner|team|project|repo|host|domain|slug|mail|phone|address|city|token|key|secret|pass|auth/i;

export const keyOf = ({ kind, name }: Thing): string => `${kind}:${name}`;

export const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

const parsed = new WeakMap<Command, Invocation[]>();

/** The programs that a shell command starts. None for another tool. */
export function invocationsOf(command: Command): Invocation[] {
  if (!command.shell) return [];
  const found = parsed.get(command) ?? invocationsIn(command.text);
  parsed.set(command, found);
  return found;
}

export const isNamedProgram = ({ program, byPath }: Invocation): boolean =>
  !byPath && PROGRAM_NAME.test(program) && !isIncidental(program);

export const isNamedTool = ({ shell, tool }: Command): boolean => !shell && TOOL_NAME.test(tool);

/** A tool call's arguments, without those whose names a lesson could not quote. */
export function argumentsOf({ text }: Command): Map<string, unknown> {
  const given = parseJson(text);
  const entries = typeof given === "object" && given !== null ? Object.entries(given) : [];
  return new Map(entries.filter(([name]) => ARGUMENT_NAME.test(name)));
}

/** An argument's value if it looks like one of a few choices, and null if it could identify somebody. */
export function choiceOf(name: string, value: unknown): string | null {
  const isChoice = typeof value === "boolean" || (typeof value === "string" && CHOICE.test(value));
  return isChoice && !IDENTIFYING.test(name) ? String(value) : null;
}

/** What these calls rely on, each thing once. */
export function usesOf(commands: readonly Command[]): Use[] {
  const uses = new Map<string, Use>();
  for (const use of commands.flatMap((command) =>
    command.shell ? usesOfLine(command) : usesOfTool(command),
  ))
    if (uses.size < MOST_USES && !uses.has(keyOf(use))) uses.set(keyOf(use), use);
  return [...uses.values()];
}

function usesOfTool(command: Command): Use[] {
  if (!isNamedTool(command)) return [];
  const choices = [...argumentsOf(command)].flatMap(([name, value]): Use[] => {
    const choice = choiceOf(name, value);
    return choice ? [{ kind: "argument", name: `${command.tool} ${name}=${choice}`, guarded: false }] : [];
  });
  return [{ kind: "tool", name: command.tool, guarded: false }, ...choices];
}

function usesOfLine(command: Command): Use[] {
  const invocations = invocationsOf(command);
  const line = command.text.slice(0, LONGEST_LINE);
  const provided = new Set(invocations.flatMap((one) => [...lookedUpBy(one), ...installedBy(one)]));
  const programs = new Set(
    invocations.flatMap((one) => [...one.wrappers, ...(isNamedProgram(one) ? [one.program] : [])]),
  );
  const modules = invocations
    .filter(({ program }) => program.startsWith("python"))
    .flatMap(({ args, input }) => [...`${args.join("\n")}\n${input}`.matchAll(IMPORT)])
    .map(([statement, from, plain]) => ({ name: from ?? plain ?? "", isIndented: /^ /.test(statement) }));
  const quoted = invocations.flatMap(({ args, input }) => [...args, input]).join("\n");
  const syntax = BASH_ONLY.filter((name) => line.includes(name) && !quoted.includes(name));
  return [
    ...[...programs].map(
      (name): Use => ({ kind: "program", name, guarded: provided.has(name) || isGuarded(line, name) }),
    ),
    // An indented import is nearly always in a `try`.
    ...modules.map(
      ({ name, isIndented }): Use => ({
        kind: "module",
        name,
        guarded: isIndented || provided.has(name.toLowerCase()),
      }),
    ),
    ...syntax.map((name): Use => ({ kind: "syntax", name, guarded: false })),
  ];
}

function isGuarded(line: string, program: string): boolean {
  const start = `(?:^|[\\s;&|(])${escaped(program)}(?![\\w.+-])`;
  const silenced = "(?:[2&]> ?/dev/null|> ?/dev/null 2>&1)";
  // Bounded input: the line is cut at LONGEST_LINE.
  return new RegExp(`\\|\\|${start}|${start}[^;&|\\n]{0,500}(?:${silenced}|\\|\\|)`).test(line);
}

/** The programs that `which` or the like asks about. */
export function lookedUpBy({ program, args }: Invocation): string[] {
  return /^(?:which|command|type|whereis)$/.test(program) ? args.filter((arg) => !arg.startsWith("-")) : [];
}

/** The packages that a package manager is asked for, in lower case and without versions. */
export function installedBy({ args }: Invocation): string[] {
  const verb = args.findIndex((arg) => arg === "install" || arg === "add");
  if (verb < 0) return [];
  return args.slice(verb + 1).flatMap((arg) => /^[a-z][\w.+-]*/i.exec(arg)?.[0].toLowerCase() ?? []);
}

import { posix } from "node:path";
import { parseScript } from "./shell-syntax.ts";

/** A program that a command line starts. */
export interface Invocation {
  /** Without its folder. */
  program: string;
  /** Whether it was named by a path, and so may be the agent's own work. */
  byPath: boolean;
  args: string[];
  /** The programs that run it, such as `nohup` and `timeout`, outermost first. */
  wrappers: string[];
  /** Its here-document. */
  input: string;
  /** The words of the command that is piped into it. */
  pipedFrom: string[] | null;
}

const LONGEST_LINE = 20_000;
const MOST_INVOCATIONS = 64;
const DEEPEST = 3;

const KEYWORD_OR_ASSIGNMENT = /^(?:[{!]|if|then|elif|else|while|until|do)$|^\w+=/;
const WRAPPER = /^(?:sudo|env|nohup|time|timeout|nice|stdbuf|setsid|exec|xargs)$/;
/** A wrapper's own options and settings, and a duration. */
const WRAPPER_OPERAND = /^-|^\w+=|^\d+(?:\.\d+)?[smh]?$|^\{\}$/;
const SHELL = /^(?:ba|da|z)?sh$/;
const INCIDENTAL = new Set(
  `. : [ [[ ] ]] } alias break case cat cd command continue cp cut date done echo esac eval exit export false fi for
   function head kill local ls mkdir mv printf pwd read return set shift sleep sort tail tee test touch tr trap true
   type ulimit uniq unset wait wc which whereis`.split(/\s+/),
);

/** Whether the program is part of the shell, or only shows, moves or looks up what other programs work on. */
export function isIncidental(program: string): boolean {
  return INCIDENTAL.has(program);
}

/** The programs that a command line starts, in order, including those in a `bash -c` argument. */
export function invocationsIn(line: string, outer: string[] = [], depth = 0): Invocation[] {
  const found = parseScript(line.slice(0, LONGEST_LINE)).commands.flatMap(({ words, input, pipedFrom }) => {
    const wrappers = [...outer];
    let start = 0;
    const skip = (kind: RegExp): void => {
      while (kind.test(words[start] ?? "")) start += 1;
    };
    skip(KEYWORD_OR_ASSIGNMENT);
    while (WRAPPER.test(words[start] ?? "") && start + 1 < words.length) {
      wrappers.push(words[start++] as string);
      skip(WRAPPER_OPERAND);
    }
    if (/(?:^|\/)python[\d.]*$/.test(words[start] ?? "") && words[start + 1] === "-m") start += 2;
    const [name, ...args] = words.slice(start);
    if (name === undefined) return [];
    const program = posix.basename(name);
    if (SHELL.test(program) && /^-l?c$/.test(args[0] ?? "") && depth < DEEPEST)
      return invocationsIn(args[1] ?? "", wrappers, depth + 1);
    return [
      { program, byPath: program !== name, args, wrappers, input, pipedFrom: pipedFrom?.words ?? null },
    ];
  });
  return found.slice(0, MOST_INVOCATIONS);
}

/** The program that most likely takes a line's time: the last that is neither incidental nor a filter of another's output. */
export function mainProgramOf(line: string): string | null {
  const working = invocationsIn(line).filter(({ program }) => !isIncidental(program));
  return (working.findLast(({ pipedFrom }) => !pipedFrom) ?? working.at(-1))?.program ?? null;
}

import { hashOf, oneLine } from "@onbook/service";
import { mainProgramOf } from "../calls/invocations.ts";
import type { Command } from "../steps/commands.ts";
import { HTTP_ERROR } from "./structure.ts";

/** What makes failures in different runs the same one. It holds nothing that differs between them. */
export interface FailureKind {
  id: string;
  tool: string;
  pattern: string;
}

/** The error of every call that ran out of time. */
export const TIMED_OUT = "it timed out";

/** A name such as python3 or int64 is none, and a count or an id such as HAT030 is. */
const NUMBER =
  /(?<![\w#])(?:#?\d|#?[A-Z]+\d|[a-z_]+\d{3}|[a-f]+\d+[a-f]+\d|req_[A-Za-z\d]{8})[\w]*(?:[.:-]\d+)*/g;
/** A number that names the cause: an HTTP status, an exit code, an errno, or a compiler's or database's code. */
const CAUSE_CODE = new RegExp(
  `(${[
    HTTP_ERROR.source,
    /(?:error|exception|returned|responded with|failed with|got)\W{1,4}[45]\d\d\b(?![.,]\d)/.source,
    /\b(?:(?:error|exit|status|return)[ _]?(?:code|status)|with code|errno|signal|sqlstate)\W{1,4}\d\w{0,4}\b/
      .source,
    /\bcurl: \(\d{1,3}\)|\berror[ [][a-z]{1,3}\d{3,5}\b|\bORA-\d{5}|\bMCP error -\d{5}/.source,
  ].join("|")})`,
  "i",
);

const PARTICULARS: [RegExp, string][] = [
  [/\bhttps?:\/\/[^\s'")]+/g, "<url>"],
  [/(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.]+/g, "<email>"],
  [/(?<![\w<>/.~-])(?:~|\.{1,2})?(?:\/[\w.@+-]+)+\/?/g, "<path>"],
];

const SHELL_WORDINGS: [RegExp, string][] = [
  [/^(?:-?bash|\/bin\/(?:ba)?sh|sh|zsh|<path>): (?:line #: |#: )?(?=.*: (?:command )?not found)/, ""],
  [/^(\S+): not found$/, "$1: command not found"],
  [/^E +|^[= ]+|(?<![= ])[= ]+$/g, ""],
];

/** A line without these says too little to tell causes apart, so the program that was run is part of its kind. */
const NAMES_A_CAUSE =
  /(?:error|exception|fatal|panic)\b.*\w|^E: |^FAIL\S* \S|\b(?:not|no such|denied|refused)\b/i;
const PREAMBLE = /^(?:cd \S+ *(?:&&|;) *|sudo +|time +|timeout +\S+ +|\w+=\S* +)+/;

/** How bash, dash and zsh say that they did not find a program. A harness may put words of its own before that. */
const NOT_FOUND =
  /(?:^|[ /-])(?:ba|da)?sh: (?:line \d+: |\d+: )?([\w.+-]{1,60}): (?:command )?not found$|\bcommand not found: ([\w+-]{1,60}(?:\.\w+)?)/i;

/** The program that this line says a shell did not find. */
export function missingProgramIn(line: string): string | null {
  const found = NOT_FOUND.exec(line);
  return found?.[1] ?? found?.[2] ?? null;
}

export function kindOf(commands: Command[], error: string): FailureKind {
  const missing = missingProgramIn(error);
  const said = missing ? `${missing}: command not found` : error;
  const pattern = replaceAll(withoutNumbers(replaceAll(said, PARTICULARS)), SHELL_WORDINGS);
  const tool = oneLine(toolOf(commands.at(-1), pattern), 100);
  return { id: hashOf(tool, pattern).slice(0, 16), tool, pattern };
}

function replaceAll(text: string, replacements: [RegExp, string][]): string {
  return replacements.reduce((result, [found, mark]) => result.replace(found, mark), text);
}

/** Splitting at a group leaves what it matched at the odd places. */
function withoutNumbers(text: string): string {
  const pieces = text.split(CAUSE_CODE);
  return pieces.map((piece, index) => (index % 2 === 1 ? piece : piece.replace(NUMBER, "#"))).join("");
}

function toolOf(command: Command | undefined, pattern: string): string {
  if (!command?.shell) return command?.tool ?? "";
  if (NAMES_A_CAUSE.test(pattern)) return "shell";
  const main = pattern === TIMED_OUT ? mainProgramOf(command.text) : null;
  if (main) return main;
  const [program = ""] = command.text.slice(0, 500).replace(PREAMBLE, "").split(/\s/, 1);
  return program.slice(program.lastIndexOf("/") + 1) || "shell";
}

import type { Command } from "@onbook/memory";
import { oneLine } from "@onbook/service";
import { hashOf } from "@onbook/transcripts";

/** What makes failures in different runs the same one. It holds nothing that differs between them. */
export interface FailureKind {
  id: string;
  tool: string;
  pattern: string;
}

const PARTICULARS: [RegExp, string][] = [
  [/\bhttps?:\/\/[^\s'")]+/g, "<url>"],
  [/[\w.+-]+@[\w-]+\.[\w.]+/g, "<email>"],
  [/(?<![\w<>/.~-])(?:~|\.{1,2})?(?:\/[\w.@+-]+)+\/?/g, "<path>"],
  // A name such as python3 or int64 stays, and a count or an id such as HAT030 does not.
  [/(?<![\w#])(?:#?\d|#?[A-Z]+\d|[a-z_]+\d{3}|[a-f]+\d+[a-f]+\d)[\w]*(?:[.:-]\d+)*/g, "#"],
  [/^(?:-?bash|\/bin\/(?:ba)?sh|sh|zsh|<path>): (?:line #: |#: )?(?=.*: (?:command )?not found)/, ""],
  [/^(\S+): not found$/, "$1: command not found"],
  [/^E +|^[= ]+|[= ]+$/g, ""],
];

/** A line without these says too little to tell causes apart, so the program that was run is part of its kind. */
const NAMES_A_CAUSE =
  /(?:error|exception|fatal|panic)\b.*\w|^E: |^FAIL\S* \S|\b(?:not|no such|denied|refused)\b/i;
const PREAMBLE = /^(?:cd \S+ *(?:&&|;) *|sudo +|time +|timeout +\S+ +|\w+=\S* +)+/;

export function kindOf(commands: Command[], error: string): FailureKind {
  const pattern = PARTICULARS.reduce((text, [particular, mark]) => text.replace(particular, mark), error);
  const tool = oneLine(toolOf(commands.at(-1), pattern), 100);
  return { id: hashOf(tool, pattern).slice(0, 16), tool, pattern };
}

function toolOf(command: Command | undefined, pattern: string): string {
  if (!command?.shell) return command?.tool ?? "";
  if (NAMES_A_CAUSE.test(pattern)) return "shell";
  const [program = ""] = command.text.slice(0, 500).replace(PREAMBLE, "").split(/\s/, 1);
  return program.slice(program.lastIndexOf("/") + 1) || "shell";
}

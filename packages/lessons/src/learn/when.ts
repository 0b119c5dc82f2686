import type { LessonWhen } from "@onbook/schemas";
import { escaped, type Thing } from "./uses.ts";

const SHELL_TOOL = "(?i)bash|shell|terminal|exec|command|^(?:run|sh|cmd)$";
/** Where a program's name can stand, in a command line or in one that is quoted in JSON. */
const PROGRAM_START = String.raw`(?:^|[;&|(\n"'{!]|\b(?:if|do|then|else|sudo|env|nohup|time|nice|exec|xargs|-m) |(?:=\S*|\btimeout \S+) )\s*`;

/** The calls that may use the thing. A gateway holds these, and `warnsOf` then reads them properly. */
export function whenUsing({ kind, name }: Thing): Pick<LessonWhen, "tool" | "arguments"> {
  const literal = escaped(name);
  if (kind === "tool") return { tool: `^${literal}$`, arguments: null };
  if (kind === "program")
    return { tool: SHELL_TOOL, arguments: String.raw`${PROGRAM_START}${literal}(?:$|[\s"';|)])` };
  if (kind === "module") return { tool: SHELL_TOOL, arguments: String.raw`(?:import|from) +${literal}\b` };
  if (kind === "syntax") return { tool: SHELL_TOOL, arguments: literal };
  const [tool = "", key = "", value = ""] = name.split(/[ =]/);
  return { tool: `^${escaped(tool)}$`, arguments: String.raw`"${key}"\s*:\s*"?${value}\b` };
}

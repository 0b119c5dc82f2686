import type { ToolDefinition } from "@onbook/schemas";
import { matchesAny } from "@onbook/service";
import { LRUCache } from "lru-cache";
import type { Command } from "../steps/commands.ts";
import { parseJson } from "../steps/noise.ts";
import { isHardToUndo } from "./shell.ts";
import {
  type Effect,
  isFileEditor,
  isHarnessTool,
  isShellTool,
  nameSaysRead,
  toolWords,
} from "./tool-names.ts";

/** `--check-tool` and `--safe-tool`: patterns for tools' names. */
export interface ToolOverrides {
  checkTool: readonly string[];
  safeTool: readonly string[];
}

export const NO_OVERRIDES: ToolOverrides = { checkTool: [], safeTool: [] };

/** Providers allow 64 or 128 characters. A longer name is no tool's, and only its end is read. */
const LONGEST_NAME = 256;
const PATH_KEY = /^(?:path|file|file_?(?:path|name)|target_file|notebook_path)$/i;
const EDITING_LINE =
  /\b(?:sed -i|tee|patch|mv|cp|rm|chmod|mkdir|touch|install|git (?:apply|checkout|stash|reset))\b|[^-=>&\d]>>? ?(?!\/dev\/)[\w./~"'$]/;
const READING_STATEMENT = /^[\s(]*(?:select|with|show|explain|describe)\b/i;
const WRITING_STATEMENT =
  /(?:^|[;()])\s{0,40}(?:insert\s+into|update\s+\S{1,200}\s+set|delete\s+from|merge\s+into|(?:drop|alter|create|truncate)\s+(?:table|database|schema|index|view)|mutation\s{0,9}[\w ]{0,80}[({])/i;

const matchers = new LRUCache<string, (text: string) => boolean>({
  max: 256,
  memoMethod: (patterns) => matchesAny(JSON.parse(patterns)),
});
const matches = (patterns: readonly string[], name: string): boolean =>
  patterns.length > 0 && matchers.memo(JSON.stringify(patterns))(name);

/** A tool that runs any SQL or any HTTP request reads or writes according to its arguments. */
function effectOfArguments(name: string, fields: Record<string, unknown>): Effect | undefined {
  const words = toolWords(name);
  const { method, sql, statement, query } = fields;
  if (typeof method === "string" && words.some((word) => /^(?:http|fetch|request|api|curl)$/.test(word))) {
    if (/^(?:post|put|patch|delete)$/i.test(method)) return "write";
    if (/^(?:get|head)$/i.test(method) && "url" in fields) return "read";
  }
  const text = sql ?? statement ?? query;
  if (typeof text !== "string" || !words.some((word) => /sql$|^query$/.test(word))) return undefined;
  if (WRITING_STATEMENT.test(text)) return "write";
  const runsIt = words.every((word) => !/^(?:save|create|update|schedule)$/.test(word));
  return runsIt && READING_STATEMENT.test(text) ? "read" : undefined;
}

function effectOfTool({ tool, text }: Command, definition: ToolDefinition | undefined): Effect {
  const name = tool.slice(-LONGEST_NAME);
  if (definition?.readOnly || isHarnessTool(name)) return "read";
  const given = parseJson(text);
  const fields: Record<string, unknown> = typeof given === "object" ? { ...given } : {};
  // Codex types into a running shell with this, and polls it by typing nothing.
  if (name === "write_stdin") return effectOfLine(String(fields.chars ?? ""));
  if (
    isFileEditor(
      name,
      Object.keys(fields).some((key) => PATH_KEY.test(key)),
    )
  )
    return fields.command === "view" ? "read" : "edit";
  const byName = definition?.readOnly !== false && nameSaysRead(name) ? "read" : "write";
  return effectOfArguments(name, fields) ?? byName;
}

function effectOfLine(line: string): Effect {
  if (isHardToUndo(line)) return "write";
  return EDITING_LINE.test(line) ? "edit" : "read";
}

/** What a call does. A tool is a write unless its name or annotations say otherwise; a shell is judged by its line. */
export function effectOf(
  command: Command,
  overrides: ToolOverrides = NO_OVERRIDES,
  definition?: ToolDefinition,
): Effect {
  if (matches(overrides.checkTool, command.tool)) return "write";
  const isShell = command.shell && isShellTool(command.tool.slice(-LONGEST_NAME));
  const effect = isShell ? effectOfLine(command.text) : effectOfTool(command, definition);
  // A tool that is safe to call may still change what a later call finds.
  return effect === "write" && matches(overrides.safeTool, command.tool) ? "edit" : effect;
}

/** Whether it changes anything, a file included. */
export function changes(command: Command): boolean {
  return effectOf(command) !== "read";
}

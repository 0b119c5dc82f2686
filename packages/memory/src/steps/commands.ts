import type { ToolCall } from "@onbook/schemas";
import type { Action } from "../run.ts";
import { namedIn } from "./named-calls.ts";
import { parseJson } from "./noise.ts";

/** Something that an agent did, in one form for tool calls and for commands written in a reply's text. */
export interface Command {
  callId: string | null;
  tool: string;
  /** A shell's command line, or a tool's arguments. */
  text: string;
  shell: boolean;
}

const SHELL_TOOL = /bash|shell|terminal|exec|command|^(?:run|sh|cmd)$/i;
const MOST_WRITTEN = 256;
const COMMAND_KEYS = ["command", "keystrokes", "cmd"];

export function commandOf(call: ToolCall): Command {
  const command = { callId: call.id, tool: call.name, text: call.arguments };
  // The gist of a call holds plain text, and a parse that fails is slow.
  const given = /^\s*[{[]/.test(call.arguments) ? parseJson(call.arguments) : undefined;
  const shell = SHELL_TOOL.test(call.name);
  if (typeof given !== "object" || given === null) return { ...command, shell };
  const fields = given as Record<string, unknown>;
  const line = COMMAND_KEYS.map((key) => fields[key]).find((value) => value !== undefined);
  const words = [line].flat();
  // An editor's `command` is only a verb, and the other fields say what it acts on.
  if ((shell || Object.keys(fields).length === 1) && words.every((word) => typeof word === "string")) {
    return { ...command, text: words.join(" ").trim(), shell: true };
  }
  return { ...command, shell: false };
}

/** The pieces of text between an opening mark and the closing one after it, in one pass. */
export function between(text: string, opening: RegExp, closing: string): string[] {
  return text
    .split(closing === "```" ? /^```[ \t]*$/m : closing)
    .slice(0, -1)
    .flatMap((piece) => {
      const mark = opening.exec(piece);
      return mark ? [piece.slice(mark.index + mark[0].length)] : [];
    });
}

/** Terminal agents use no tool calls: their commands are in a fence, in XML or in JSON. */
function written(text: string): string[] {
  const keystrokes = text
    .split(/"keystrokes"\s*:\s*/)
    .slice(1, MOST_WRITTEN)
    .map((rest) => parseJson(/^"(?:[^"\\]|\\.){0,20000}"/.exec(rest)?.[0] ?? ""))
    .filter((value) => typeof value === "string");
  return [
    ...between(text, /^```(?:bash|sh|shell|mswea_bash_command)[ \t]*\r?\n/m, "```"),
    ...between(text, /<keystrokes[^<>]{0,100}>/, "</keystrokes>"),
    ...keystrokes,
  ];
}

export function commandsOf(action: Action | null): Command[] {
  if (!action) return [];
  if (action.toolCalls.length > 0) return action.toolCalls.map(commandOf);
  const named = namedIn(action.text);
  if (named.length > 0) return named.map(commandOf).map((command) => ({ ...command, callId: null }));
  return written(action.text).map((text) => ({
    callId: null,
    tool: "shell",
    text: text.trim(),
    shell: true,
  }));
}

export function spelled(command: Command): string {
  return command.shell ? command.text : `${command.tool} ${command.text}`;
}

const WAITING_TOOL = /wait|poll|sleep|(?:bash|task)_?output/i;
const WAITING_LINE = /^(?:cd \S{1,200} && )?(?:sleep|watch|wait)\b|^$/;

/** Waiting for something to finish fails until it has, and that is no mistake. */
export function isPolling(command: Command): boolean {
  if (!command.shell) return WAITING_TOOL.test(command.tool);
  const { text } = command;
  return WAITING_LINE.test(text) || (/^(?:while|until)\b/.test(text) && /\bsleep \d/.test(text));
}

/** The same for the same calls, however their arguments are spaced or ordered. */
export function callKey(commands: Command[]): string {
  const spellings = commands.map((command) => {
    const given = command.shell ? undefined : parseJson(command.text);
    const fields = Object.entries(given ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
    return fields.length > 0 ? command.tool + JSON.stringify(fields) : spelled(command);
  });
  return spellings.join("\n");
}

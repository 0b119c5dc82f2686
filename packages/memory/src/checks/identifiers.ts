import type { Step } from "../run.ts";
import type { Command } from "../steps/commands.ts";
import { parseJson } from "../steps/noise.ts";

const MOST_VALUES = 200;
const DEEPEST = 8;
/** Onbook leaves this mark wherever it has cut a text, an image or a file. */
const CUT_MARK = / cut …\]/;

/** One value in a call's arguments, under the nearest key. */
export interface Argument {
  key: string;
  value: string;
}

/** People and tools write one identifier as `#AB-12`, `ab12` and `AB 12`. */
export const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** Whether a value is one word that could name a record. */
export const looksLikeIdentifier = (value: string): boolean =>
  /^[\w#.:@/-]{4,100}$/.test(value) && /\d|^[A-Z]+$/.test(value);

function valuesIn(given: unknown, key: string, depth: number): Argument[] {
  if (typeof given === "string" || typeof given === "number") return [{ key, value: String(given) }];
  if (typeof given !== "object" || given === null || depth > DEEPEST) return [];
  return Object.entries(given)
    .slice(0, MOST_VALUES)
    .flatMap(([own, value]) => valuesIn(value, Array.isArray(given) ? key : own, depth + 1));
}

/** The values in a tool call's arguments. A shell's line has none. */
export function argumentsOf(command: Command): Argument[] {
  return command.shell ? [] : valuesIn(parseJson(command.text), "", 0).slice(0, MOST_VALUES);
}

/** All that the agent read and wrote in a step. */
export function textOf({ observation, action }: Step): string {
  const written = action ? [action.text, ...action.toolCalls.map((call) => call.arguments)] : [];
  return [...observation.map((part) => part.text), ...written].join("\n");
}

export const isWhole = (text: string): boolean => !CUT_MARK.test(text);

/** The words of a step that hold a digit, or null if the step was cut or they would take more than `limit` characters. */
export function identifiersIn(step: Step, limit: number): string | null {
  const text = textOf(step);
  const words = [...new Set(text.split(/[^\w#.:@/-]+/).filter((word) => /\d/.test(word)))].join(" ");
  return isWhole(text) && words.length <= limit ? words : null;
}

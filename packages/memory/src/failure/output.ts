import type { Command } from "../steps/commands.ts";
import { screenLines, typedOn } from "../steps/noise.ts";
import { ERROR_LINE } from "./phrases.ts";

const LONGEST_LINE = 400;
/** An error counts only this near the end of the output: further up, it is likely a printed file. */
const CLOSING_LINES = 15;
/** More than those lines take. */
const CLOSING_LENGTH = 16_000;

function linesOf(text: string): string[] {
  return screenLines(text).map((line) => line.slice(0, LONGEST_LINE));
}

/** The lines that these commands printed. A terminal's whole screen also shows what came before them. */
export function printedBy(commands: readonly Command[], text: string): string[] {
  const lines = linesOf(text);
  const opening = commands[0]?.text.split("\n", 1)[0]?.slice(0, 40);
  return opening ? lines.slice(lines.findLastIndex((line) => typedOn(line)?.startsWith(opening)) + 1) : lines;
}

/** The last few lines that these commands printed. Output that is wrapped in JSON has to be read whole. */
export function closingLines(commands: readonly Command[], text: string): string[] {
  return printedBy(commands, text.startsWith("{") ? text : text.slice(-CLOSING_LENGTH)).slice(-CLOSING_LINES);
}

/** The last line near the end of some output that reports an error. */
export function closingError(text: string): string | undefined {
  return closingLines([], text).findLast((line) => ERROR_LINE.test(line));
}

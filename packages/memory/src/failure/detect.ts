import type { ObservationPart } from "@onbook/schemas";
import { type Command, isPolling } from "../steps/commands.ts";
import { fetches, hidesExitCode, onlyReads, searches } from "./intent.ts";
import { closingLines } from "./output.ts";
import {
  COMPLAINT_OPENING,
  ERROR_LINE,
  ERROR_OPENING,
  hasFrameworkPhrase,
  NOT_RUN,
  PROGRAM_ERROR,
} from "./phrases.ts";
import { structuredError } from "./structure.ts";

/** A result as it was read from a request or a file, before `markFailures` has had its say. */
export interface ReportedPart extends ObservationPart {
  /**
   * What came with the text: the format's error flag, set or cleared, or word that `failed` is already decided.
   * It is never stored.
   */
  flag?: "error" | "ok" | "decided";
}

/** A reading program names itself when it cannot read. */
const READER_ERROR = /^[\w/-]{1,40}: .*(?:No such file or directory|Permission denied|command not found)$/;

/** Whether a result shows a failure by its flag, its structure or its words. `commands` may be empty, if not known. */
export function showsFailure(part: ReportedPart, commands: readonly Command[]): boolean {
  const { text, flag, exitCode } = part;
  if (flag === "decided") return part.failed;
  if (flag === "error") return true;
  const reads = commands.length > 0 && commands.every(onlyReads);
  if (flag === "ok" && reads) return false;
  if (exitCode) return true;
  // Frameworks clear the flag whenever a tool returns, whatever it returns. So structure counts in spite of it.
  if (exitCode === null && hasFrameworkPhrase(text)) return true;

  const isShell = commands.some((command) => command.shell);
  const isReportedOk = flag === "ok" || exitCode === 0;
  const printsData = isShell && (reads || (isReportedOk && !commands.some(fetches)));
  if (!printsData && structuredError(text) !== null) return true;
  if (isReportedOk) return isShell && !reads && failsBehindExitCode(text, commands);

  const [first = "", ...more] = text.slice(0, 300).trim().split(/\r?\n/, 2);
  if (isShell) return (!reads && ERROR_OPENING.test(first)) || endsInError(text, commands);
  // One line from a reading tool is its own message, and more is the file.
  return (ERROR_OPENING.test(first) || COMPLAINT_OPENING.test(first)) && !(reads && more.length > 0);
}

/** Whether a shell's output ends in an error. A terminal gives no other sign. */
export function endsInError(text: string, commands: readonly Command[]): boolean {
  if (!commands.some((command) => command.shell)) return false;
  const error = commands.every(onlyReads) ? READER_ERROR : ERROR_LINE;
  return closingLines(commands, text).some((line) => error.test(line));
}

/** `pytest | tail` exits with 0 however the tests went, and so does a script that prints a traceback and ends. */
function failsBehindExitCode(text: string, commands: readonly Command[]): boolean {
  const isHidden = commands.some(hidesExitCode) || text.includes("Traceback (most recent call last)");
  return isHidden && closingLines(commands, text).some((line) => PROGRAM_ERROR.test(line));
}

/** What is no failure however it is flagged: polling, a search that finds nothing, and a call that never ran. */
export function isExcused({ text, exitCode }: ObservationPart, commands: readonly Command[]): boolean {
  if (NOT_RUN.test(text.slice(0, 300))) return true;
  const last = commands.at(-1);
  if (!last) return false;
  if (commands.every(isPolling)) return true;
  return exitCode === 1 && searches(last) && !endsInError(text, commands);
}

/**
 * Whether a stored result is a failure. Onbook's own writers have decided that already, in `markFailures`. Events of
 * 0.1.0 and of other producers may leave a terminal's errors unmarked, or mark polling.
 */
export function isFailure(part: ObservationPart, commands: readonly Command[]): boolean {
  const failed = part.failed || (part.exitCode === null && endsInError(part.text, commands));
  return failed && !isExcused(part, commands);
}

import { oneLine } from "@onbook/service";
import { isPolling } from "./commands.ts";
import { screenLines, typedOn } from "./noise.ts";
import type { Attempt } from "./turn.ts";

export interface Failure {
  /** The line that best says what went wrong. */
  error: string;
  /** Equal for two failures that differ only in times, addresses and line numbers. */
  signature: string;
}

const LONGEST_LINE = 400;
/** Without a failure flag, an error counts only this near the end: further up, it is likely a printed file. */
const CLOSING_LINES = 15;
const SIGNATURE_LINES = 200;

const ERROR_LINE = new RegExp(
  [
    /^(?:E +)?[\w.]*(?:Error|Exception)(?::|$| in )/,
    /^(?:error|ERROR|fatal|FATAL|panic|E)(?:\[\w+\])?: /,
    /^(?:FAILED|FAIL|--- FAIL|npm (?:ERR!|error)|make(?:\[\d+\])?: \*\*\*|Segmentation fault|curl: \(\d+\))/,
    /^[^"'#]{1,200}[ :.]FAIL(?:ED)?(?:$|:| \()/,
    /^\S+: (?:fatal )?error\b/,
    /^[= ]*[1-9]\d* (?:failed|failing)\b/,
    /: (?:command not found|not found|No such file or directory|Permission denied|Connection refused)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
);
const TIMEOUT = /\btimed out\b/i;
const WRAPPING =
  /^(?:<\/?(?:output|returncode|tool_use_error)>|(?:Exit code|Wall time|Chunk ID)\b|\[Output truncated)/;
const COMPLAINT = /\b(?:error|fail(?:ed|ure)|denied|cannot|unable)\b/i;
/** A bare `:error` in a printed value says nothing. */
const WORDS = /\w\W+\w/;
/** Claude Code's own tools give their reason first, and may then quote their input. */
const TOOL_ERROR = /^<tool_use_error>(.+?)(?:<\/tool_use_error>)?$/;
const QUIET_SEARCH = /(?:^|[|;&] ?)(?:e?grep|rg|pgrep|diff|cmp)\b[^|;&]{0,400}$/;

const VOLATILE = new RegExp(
  [
    /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.,Z+]*/,
    /\b\d\d:\d\d:\d\d[\d.,]*/,
    /\b\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds)\b/,
    /\b0x[\da-f]{6,}|\b[\da-f]{8}-[\da-f-]{27}/,
    /\b(?:line|pid) \d+|(?<=\.[a-z]{1,4}):\d+(?::\d+)?/,
    /\/tmp\/tmp[\w.]+/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);

export function linesOf(text: string): string[] {
  return screenLines(text).map((line) => line.slice(0, LONGEST_LINE));
}

/** The last line near the end of some output that reports an error. */
export function closingError(lines: string[]): string | undefined {
  return lines.slice(-CLOSING_LINES).findLast((line) => ERROR_LINE.test(line));
}

/** A whole screen also shows what came before this attempt. */
function sinceEcho(lines: string[], typed: string): string[] {
  const opening = typed.split("\n", 1)[0]?.slice(0, 40);
  return opening ? lines.slice(lines.findLastIndex((line) => typedOn(line)?.startsWith(opening)) + 1) : lines;
}

/** How an attempt failed, or null if it did not. Polling and a search that finds nothing are not failures. */
export function failureOf({ commands, results }: Attempt): Failure | null {
  const flagged = results.find((part) => part.failed);
  if (commands.every(isPolling) || !(flagged || commands.some((command) => command.shell))) return null;
  const all = linesOf(results.map((part) => part.text).join("\n"));
  const lines = sinceEcho(all, commands[0]?.text ?? "");
  if (!flagged && !closingError(lines)) return null;

  // How far a command got before its time ran out varies, and says nothing new.
  if (flagged && results.some((part) => TIMEOUT.test(part.text.slice(-200)))) {
    return { error: "it timed out", signature: "timeout" };
  }
  const reported = lines[0]?.match(TOOL_ERROR)?.[1] ?? lines.findLast((line) => ERROR_LINE.test(line));
  if (!reported && flagged?.exitCode === 1 && QUIET_SEARCH.test(commands.at(-1)?.text ?? "")) return null;
  const code = flagged?.exitCode ? `exit code ${flagged.exitCode}` : "no message";
  const said = lines.filter((line) => !WRAPPING.test(line));
  const reason = said.findLast((line) => COMPLAINT.test(line) && WORDS.test(line));
  return {
    error: oneLine(reported ?? reason ?? said.at(-1) ?? lines.at(-1) ?? code, 200),
    signature: [code, ...(said.length > 0 ? said : lines).slice(-SIGNATURE_LINES)]
      .join("\n")
      .replace(VOLATILE, "#"),
  };
}

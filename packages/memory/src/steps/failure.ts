import { oneLine } from "@onbook/service";
import { isFailure } from "../failure/detect.ts";
import { printedBy } from "../failure/output.ts";
import { COMPLAINT_OPENING, ERROR_LINE, hasFrameworkPhrase, withoutAdvice } from "../failure/phrases.ts";
import { HTTP_ERROR, structuredError } from "../failure/structure.ts";
import type { Attempt } from "./turn.ts";

export interface Failure {
  /** The line that best says what went wrong. */
  error: string;
  /** Equal for two failures that differ only in times, addresses, request ids and line numbers. */
  signature: string;
}

const SIGNATURE_LINES = 200;

const TIMEOUT = /\btimed out\b/i;
const WRAPPING =
  /^(?:<\/?(?:output|returncode|tool_use_error)>|(?:Exit code|Wall time|Chunk ID|Call id)\b|\[Output truncated|(?:Error|Observation):$)/;
const COMPLAINT = /\b(?:error|fail(?:ed|ure)|denied|cannot|unable)\b/i;
/** A bare `:error` in a printed value says nothing. */
const WORDS = /\w\W+\w/;
/** Claude Code's own tools give their reason first, and may then quote their input. */
const TOOL_ERROR = /^<tool_use_error>(.+?)(?:<\/tool_use_error>)?$/;

const VOLATILE = new RegExp(
  [
    /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.,Z+]*/,
    /\b\d\d:\d\d:\d\d[\d.,]*/,
    /\b\d{1,9}(?:\.\d{1,9})? ?(?:ms|s|secs?|seconds)\b/,
    /\b0x[\da-f]{6,}|\b[\da-f]{8}-[\da-f-]{27}|\b(?:req|call|toolu)_[a-z\d]{8,}/,
    /\b(?:line|pid) \d+|(?<=\.[a-z]{1,4}):\d+(?::\d+)?/,
    /\/tmp\/tmp[\w.]+/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);

/** By an attempt's first result. The cues, the rules and the lessons each ask about the same steps. */
const known = new WeakMap<object, { attempt: Attempt; failure: Failure | null }>();

function isSame(a: Attempt, b: Attempt): boolean {
  return (
    a.results.length === b.results.length &&
    a.results.every((part, index) => part === b.results[index]) &&
    a.commands.length === b.commands.length &&
    a.commands.every(
      ({ tool, text }, index) => tool === b.commands[index]?.tool && text === b.commands[index].text,
    )
  );
}

/** How an attempt failed, or null if it did not. */
export function failureOf(attempt: Attempt): Failure | null {
  const [first] = attempt.results;
  if (!first) return null;
  const earlier = known.get(first);
  if (earlier && isSame(earlier.attempt, attempt)) return earlier.failure;
  const failure = readFailure(attempt);
  known.set(first, { attempt, failure });
  return failure;
}

function readFailure({ commands, results }: Attempt): Failure | null {
  const failed = results.find((part) => isFailure(part, commands));
  if (!failed) return null;

  const structured = structuredError(failed.text);
  if (structured) return { error: oneLine(structured, 200), signature: structured.replace(VOLATILE, "#") };
  const lines = printedBy(commands, results.map((part) => withoutAdvice(part.text)).join("\n"));
  // How far a command got before its time ran out varies, and says nothing new.
  if (failed.failed && results.some((part) => TIMEOUT.test(part.text.slice(-200)))) {
    return { error: "it timed out", signature: "timeout" };
  }
  const code = failed.exitCode ? `exit code ${failed.exitCode}` : "no message";
  const said = lines.filter((line) => !WRAPPING.test(line));
  const reason = lines[0]?.match(TOOL_ERROR)?.[1] ?? reasonIn(said);
  return {
    error: oneLine(reason ?? lines.at(-1) ?? code, 200),
    signature: [code, ...(said.length > 0 ? said : lines).slice(-SIGNATURE_LINES)]
      .join("\n")
      .replace(VOLATILE, "#"),
  };
}

function reasonIn(lines: string[]): string | undefined {
  const [first = "", second = ""] = lines;
  const isOwnMessage = hasFrameworkPhrase(first) || COMPLAINT_OPENING.test(first);
  return (
    lines.findLast((line) => ERROR_LINE.test(line)) ??
    (isOwnMessage ? `${first} ${first.endsWith("error:") ? second : ""}` : undefined) ??
    lines.findLast((line) => HTTP_ERROR.test(line) || (COMPLAINT.test(line) && WORDS.test(line))) ??
    lines.at(-1)
  );
}

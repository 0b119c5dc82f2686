import type { ObservationPart } from "@onbook/schemas";

const EXIT_CODE =
  /<returncode>(-?\d{1,9})<|"(?:returncode|exit_code)":\s*(-?\d{1,9})\b|^(?:Error: )?(?:Exit code:?|Process exited with code) (-?\d{1,9})\b/m;
const ERROR_OPENING = /^\s*(?:Error\b|<tool_use_error>|\{\s*"error"\s*:\s*["{])/;

/** A tool's result, with what its text says of failure. `flagged` is the format's own error flag, if it has one. */
export function toolResult(text: string, toolCallId: string | null, flagged = false): ObservationPart {
  // Harnesses put the code first or last. Further in, it is more likely a file that the agent printed.
  const match = EXIT_CODE.exec(text.slice(0, 300)) ?? EXIT_CODE.exec(text.slice(-100));
  const exitCode = match ? Number(match[1] ?? match[2] ?? match[3]) : null;
  const failed = flagged || (exitCode === null ? ERROR_OPENING.test(text.slice(0, 300)) : exitCode !== 0);
  return { speaker: "tool", text, toolCallId, failed, exitCode };
}

export function message(speaker: "user" | "system", text: string): ObservationPart {
  return { speaker, text, toolCallId: null, failed: false, exitCode: null };
}

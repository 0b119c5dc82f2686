import { exitCodeIn, type ReportedPart, showsFailure } from "@onbook/memory/failure";
import type { ObservationPart } from "@onbook/schemas";

/** A tool's result, with what it shows of failure by itself. `markFailures` decides, once the call is known too. */
export function toolResult(text: string, toolCallId: string | null, hasFailed = false): ReportedPart {
  return flaggedResult(text, toolCallId, hasFailed || undefined);
}

/** The same for a format with an error flag, where false says that the call succeeded and no flag says nothing. */
export function flaggedResult(text: string, toolCallId: string | null, isError: unknown): ReportedPart {
  const part: ReportedPart = { speaker: "tool", text, toolCallId, failed: false, exitCode: exitCodeIn(text) };
  if (typeof isError === "boolean") part.flag = isError ? "error" : "ok";
  part.failed = showsFailure(part, []);
  return part;
}

/** The result with its `failed` decided by whoever reported it. */
export function decided(part: ObservationPart, failed: boolean): ReportedPart {
  return { ...part, failed, flag: "decided" };
}

export function message(speaker: "user" | "system", text: string): ObservationPart {
  return { speaker, text, toolCallId: null, failed: false, exitCode: null };
}

import type { ObservationPart, ToolCall } from "@onbook/schemas";
import { hashOf } from "@onbook/transcripts";

/** How far back an action counts as a repeat. */
export const RECENT_ACTIONS = 8;

/** Terminals and some harnesses flag nothing, so the end of the output has to tell. */
const ERROR_LINE =
  /^(?:Traceback \(most|[\w.]{0,80}(?:Error|Exception):|(?:error|ERROR|fatal|panic): |FAILED |npm (?:ERR!|error))|: (?:command not found|No such file or directory|Permission denied)/m;

/** Equal for two actions that do the same. */
export function actionHash({ text, toolCalls }: { text: string; toolCalls: ToolCall[] }): string {
  return toolCalls.length > 0
    ? hashOf(...toolCalls.flatMap((call) => [call.name, call.arguments]))
    : hashOf(text);
}

/** Whether a step shows a sign of trouble: a failed call, or an action that repeats a recent one. */
export function showsTrouble(
  observation: readonly ObservationPart[],
  recentActions: readonly string[],
): boolean {
  const last = recentActions.at(-1);
  if (last === undefined) return observation.some((part) => part.failed);
  return (
    recentActions.indexOf(last) < recentActions.length - 1 ||
    observation.some(
      (part) => part.failed || (part.speaker !== "system" && ERROR_LINE.test(part.text.slice(-1000))),
    )
  );
}

import { callKey, commandsOf } from "@onbook/memory";
import type { ObservationPart, ToolCall } from "@onbook/schemas";
import { hashOf } from "@onbook/transcripts";

/** How far back an action counts as a repeat. */
export const RECENT_ACTIONS = 8;

/** Equal for two actions that do the same, whatever is said around their calls. */
export function actionHash({ text, toolCalls }: { text: string; toolCalls: ToolCall[] }): string {
  return hashOf(callKey(commandsOf({ text, toolCalls, reasoning: null })) || text);
}

/** Whether a step shows a sign of trouble: a failed call, or an action that repeats a recent one. */
export function showsTrouble(
  observation: readonly ObservationPart[],
  recentActions: readonly string[],
): boolean {
  const isRepeat = recentActions.slice(0, -1).includes(recentActions.at(-1) ?? "");
  return isRepeat || observation.some((part) => part.failed);
}

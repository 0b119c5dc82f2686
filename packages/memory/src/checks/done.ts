import type { ToolCall } from "@onbook/schemas";
import type { Action } from "../run.ts";

const DONE_MARK = /task_complete(?:>|"\s*:\s*)true|COMPLETE_TASK_AND_SUBMIT/;
const DONE_TOOL = /^(?:finish|submit|done|final_answer|mark_task_complete|attempt_completion)$/i;
const DONE_WORDS = new RegExp(
  [
    /\b(?:task|work|implementation|fix|changes?|everything) (?:is|are|has been|have been) (?:now |all )?(?:complete|done|finished)/,
    /^\W{0,3}(?:all )?(?:done|finished)\W{0,3}?[.!:,—]/,
    /\bI(?:['’]ve| have|['’]m| am) (?:now |successfully )?(?:completed|finished|implemented|fixed|done[.!])/,
    /\ball (?:the |\d{1,6} )?tests (?:now |are )?pass/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "im",
);

/** Whether calling this tool is a harness's way of ending the task. */
export const isDoneTool = (name: string): boolean => DONE_TOOL.test(name);

const endsTask = (call: ToolCall): boolean => isDoneTool(call.name) || DONE_MARK.test(call.arguments);

/** Whether the agent says that its task is done. Words beside a tool call report progress, and claim nothing. */
export function claimsDone({ text, toolCalls }: Pick<Action, "text" | "toolCalls">): boolean {
  if (DONE_MARK.test(text) || toolCalls.some(endsTask)) return true;
  return toolCalls.length === 0 && DONE_WORDS.test(text);
}

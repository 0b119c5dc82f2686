import type { ToolCall } from "@onbook/schemas";
import type { CheckAnswer } from "./action-checks.ts";
import type { Hook } from "./hook-input.ts";
import type { HookCall } from "./hooks.ts";
import type { Action, Steps } from "./steps.ts";

export function toolCallOf(use: Hook["tool_calls"][number]): ToolCall {
  return { id: use.tool_use_id, name: use.tool_name, arguments: JSON.stringify(use.tool_input ?? {}) };
}

/** Denies a call that a check objects to. It never answers "allow", which would skip the user's permission prompt. */
export async function checkToolUse(steps: Steps, call: HookCall): Promise<object | null> {
  const { hook, run } = call;
  const isChecked = hook.tool_use_id !== "" && run.checkedCalls.includes(hook.tool_use_id);
  const { objection, mode } = await check(steps, call, "", [toolCallOf(hook)], isChecked);
  if (!objection) return null;
  if (!hook.reportsDenials && mode !== "off") await steps.recordDenied(run, toolCallOf(hook), objection);
  return denial(objection);
}

/** Denies a call that an enforced lesson forbids, for a hook that is not recorded. */
export async function refuseToolUse(
  steps: Steps,
  { hook, caller, signal }: Pick<HookCall, "hook" | "caller" | "signal">,
): Promise<object | null> {
  if (hook.event !== "PreToolUse") return null;
  const action = { text: "", reasoning: null, toolCalls: [toolCallOf(hook)] };
  const options = { placement: "hook" as const, signal, labels: caller.labels };
  const objection = (await steps.checks.refuseWithoutRun(caller.owner, action, options))?.objection;
  return objection ? denial(objection) : null;
}

function denial(reason: string): object {
  const decision = { permissionDecision: "deny", permissionDecisionReason: reason };
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
}

/** Ends the agent's turn. Before a tool call, Codex takes only a denial, and lets the call run on any other answer. */
export function stoppedOutput(hook: Hook, stopReason: string): object {
  const halt = { continue: false, stopReason };
  if (hook.event !== "PreToolUse") return halt;
  return { ...(hook.reportsDenials && halt), ...denial(stopReason) };
}

/** Records the agent's last words, and blocks the stop if a check objects to its claim of being done. */
export async function checkStop(
  steps: Steps,
  call: HookCall,
  said: Action & { text: string },
): Promise<object | null> {
  // An agent that is going on after a blocked stop has had its check for this prompt, maybe at another gateway.
  const { objection } = call.hook.stop_hook_active
    ? { objection: null }
    : await check(steps, call, said.text, []);
  await steps.stop(call.run, said, null);
  if (!objection) return null;
  await steps.resume(call.run, objection);
  return { decision: "block", reason: objection };
}

function check(
  steps: Steps,
  { run, caller, signal }: HookCall,
  text: string,
  toolCalls: ToolCall[],
  isChecked = false,
): Promise<CheckAnswer> {
  const options = {
    placement: "hook" as const,
    signal,
    labels: caller.labels,
    isChecked,
    beforeCheck: () => steps.resume(run),
  };
  return steps.checks.check(run, { text, reasoning: null, toolCalls }, options);
}

import type { ProposalKind, ToolCall, ToolDefinition } from "@onbook/schemas";
import { effectOf, type ToolOverrides } from "../calls/effect.ts";
import { type Method, methodFor } from "../method.ts";
import type { Action, RunInfo } from "../run.ts";
import type { CheckMode, CheckSettings } from "../settings.ts";
import { type Command, callKey, commandsOf } from "../steps/commands.ts";
import { claimsDone, isDoneTool } from "./done.ts";

/** A reply that is checked before the agent acts on it. Every `ActionProposed` event is one. */
export interface Proposal extends Action {
  kind: ProposalKind;
  /** The definitions of the tools that it calls, where they are known. */
  tools: ToolDefinition[];
}

interface CallRule extends ToolOverrides {
  /** Whether a lesson names the call, which then counts as a write whatever else says that it is safe. */
  isWatched?(call: Pick<ToolCall, "name" | "arguments">): boolean;
}

/** How one run's replies are checked. */
export interface CheckRule extends CallRule {
  check: CheckMode;
}

/** `waits` is false under `--wait never`, which makes `never` the default. */
export function checkRuleOf({ check, checkTool, safeTool, preset, arm }: Method, waits: boolean): CheckRule {
  // The off arm is the control of an experiment, so its agents must not be delayed either.
  if (arm === "off") return { check: "never", checkTool, safeTool };
  return { check: check ?? (waits && preset !== "paper" ? "auto" : "never"), checkTool, safeTool };
}

/** The rule in force for a run, by its labels. */
export function checkRuleFor(
  settings: CheckSettings,
  run: Pick<RunInfo, "id" | "labels">,
  waits: boolean,
): CheckRule {
  return checkRuleOf(methodFor(settings, run), waits);
}

/** The calls of a reply that are hard to undo. `tools` are the definitions in the request, if it has any. */
export function writesIn(action: Action, tools: readonly ToolDefinition[], rule: CallRule): Command[] {
  // Commands in the text are run only by harnesses that declare no tools.
  if (action.toolCalls.length === 0 && tools.length > 0) return [];
  const definitions = new Map(tools.map((tool) => [tool.name, tool]));
  return commandsOf(action).filter(
    (command, index) =>
      ((command.shell || !isDoneTool(command.tool)) &&
        effectOf(command, rule, definitions.get(command.tool)) === "write") ||
      rule.isWatched?.(action.toolCalls[index] ?? { name: command.tool, arguments: command.text }),
  );
}

/** The reply as a proposal, or null if there is nothing in it to check. */
export function proposalOf(
  action: Action,
  tools: readonly ToolDefinition[],
  rule: CallRule,
): Proposal | null {
  const kind = writesIn(action, tools, rule).length > 0 ? "write" : claimsDone(action) ? "done" : null;
  if (kind === null) return null;
  const { text, reasoning, toolCalls } = action;
  const called = new Set(toolCalls.map((call) => call.name));
  return { kind, text, reasoning, toolCalls, tools: tools.filter((tool) => called.has(tool.name)) };
}

/** Whether the reply of a redo gives up or alters what was proposed. Making the same calls again is no change. */
export function changedBy(proposal: Proposal, second: Action, rule: CallRule): boolean {
  if (proposal.kind === "done") return !claimsDone(second);
  const made = new Set(commandsOf(second).map((command) => callKey([command])));
  return writesIn(proposal, proposal.tools, rule).some((write) => !made.has(callKey([write])));
}

import { randomUUID } from "node:crypto";
import type { ObservationPart } from "@onbook/schemas";
import { contentText, fieldsOf, hashOf, message, stringOf, toolResult, userParts } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import { StoppedError } from "../http-error.ts";
import { noteMcpCalls } from "../mcp/calls.ts";
import { type Caller, usable } from "../read/caller.ts";
import { MB } from "../settings.ts";
import { checkStop, checkToolUse, refuseToolUse, stoppedOutput, toolCallOf } from "./hook-checks.ts";
import type { Hook } from "./hook-input.ts";
import { failureHash } from "./positions.ts";
import type { Action, Steps } from "./steps.ts";

/** A sub-agent that has been asked for. The hook for its start has its id, but not its task. */
interface SubagentRequest {
  toolUseId: string;
  type: string;
  task: string;
  parentRunId: string;
}

export interface HookCall {
  hook: Hook;
  caller: Caller;
  run: ActiveRun;
  /** The run of the session's main agent. */
  root: string;
  signal: AbortSignal;
}

const MAX_SUBAGENT_REQUESTS = 100;
const SPAWNS = /^(?:Agent|Task)$/;
/** How Claude Code words a call that was invalid or denied. It never ran, so no failure hook fires for it. */
const REJECTED =
  /^(?:<tool_use_error>|PreToolUse:\S{1,200} hook |Hook PreToolUse:|Permission (?:to use|for this) |Claude requested permissions to |The user doesn't want to (?:proceed|take)|This command requires approval|<onbook-memory>)/;

/** Turns Claude Code's and Codex's hooks into steps and checks. Runs get the ids that they would have by proxy. */
export class Hooks {
  /** These hold agents' text before it is masked, so they stay in memory. */
  readonly #subagentRequests = new LRUCache<string, SubagentRequest[]>({
    maxSize: 32 * MB,
    sizeCalculation: (requests) => requests.reduce((sum, { task }) => sum + task.length, 1000),
  });
  readonly #summaries = new LRUCache<string, string>({
    maxSize: 32 * MB,
    sizeCalculation: (summary) => summary.length + 1000,
  });
  readonly #core: Core;
  readonly #steps: Steps;

  constructor(core: Core, steps: Steps) {
    this.#core = core;
    this.#steps = steps;
  }

  /** The hook's output, or null when there is nothing to say. `onRun` is told the hook's run, if it has one. */
  async handle(
    hook: Hook,
    caller: Caller,
    signal: AbortSignal,
    onRun: (run: ActiveRun) => void,
  ): Promise<object | null> {
    // Summaries and suggestions are written by agents without a type, and are not work.
    if (hook.agent_id && !hook.agent_type) return refuseToolUse(this.#steps, { hook, caller, signal });
    const root = caller.runId ?? usable(hook.session_id) ?? "";
    const run = await this.#core.open(
      (hook.agent_id && usable(hook.subagentRunId(root))) || root,
      caller.owner,
    );
    if (!run) return refuseToolUse(this.#steps, { hook, caller, signal });
    onRun(run);
    try {
      return await this.#dispatch({ hook, caller, run, root, signal });
    } catch (error) {
      if (error instanceof StoppedError) return stoppedOutput(hook, error.message);
      throw error;
    }
  }

  async #dispatch(call: HookCall): Promise<object | null> {
    const { hook, run } = call;
    const { positions } = this.#steps;
    const said = { text: hook.last_assistant_message, model: hook.model || null };
    switch (hook.event) {
      case "UserPromptSubmit":
        return this.#onPrompt(call);
      case "SubagentStart":
        return this.#onSubagentStart(call);
      case "PostToolBatch":
        return this.#onToolBatch(call);
      case "PreToolUse":
        await this.#steps.admit(run, {
          ...call.caller,
          parentRunId: hook.agent_id ? call.root : call.caller.parentRunId,
        });
        this.#noteSubagentRequest(call);
        await noteMcpCalls(this.#core, run, [toolCallOf(hook)]);
        return checkToolUse(this.#steps, call);
      case "PostToolUseFailure":
        if (hook.is_interrupt) break;
        await positions.update(run, ({ failedCalls }) =>
          failedCalls.push(failureHash(run, hook.tool_use_id)),
        );
        break;
      case "PostCompact":
        await positions.update(run, (newest) => Object.assign(newest, { compacted: true }));
        this.#summaries.set(this.#summaryKey(run), hook.compact_summary);
        break;
      case "Stop":
        return checkStop(this.#steps, call, said);
      case "StopFailure":
        await this.#steps.stop(run, { text: "", error: said.text || hook.error || "unknown" }, null);
        break;
      case "SubagentStop":
        await this.#steps.stop(run, said, "finished");
        break;
      case "SessionEnd":
        await this.#steps.close(run, null, "finished");
        break;
    }
    return null;
  }

  #onPrompt(call: HookCall): Promise<object | null> {
    const { prompt, prompt_id } = call.hook;
    const parts = prompt.startsWith("<task-notification>") ? [message("system", prompt)] : userParts(prompt);
    return this.#step(call, [prompt_id || randomUUID(), prompt], { task: prompt, observe: () => parts });
  }

  #onSubagentStart(call: HookCall): Promise<object | null> {
    const { hook, run, root } = call;
    const requests = this.#subagentRequests.get(keyOf(run.owner, root)) ?? [];
    // Sub-agents start in the order in which they were asked for.
    const index = requests.findIndex(({ type }) => type === "" || type === hook.agent_type);
    const [asked] = index < 0 ? [] : requests.splice(index, 1);
    const part = asked ? message("user", asked.task) : message("system", `${hook.agent_type} agent started.`);
    return this.#step(call, [hook.prompt_id, "start"], { ...asked, observe: () => [part] });
  }

  #onToolBatch(call: HookCall): Promise<object | null> {
    const { hook, run, root } = call;
    const calls = hook.tool_calls.map((use) => {
      const { tool_response } = use;
      const isText = typeof tool_response === "string" || Array.isArray(tool_response);
      const output = isText ? contentText(tool_response) : JSON.stringify(tool_response ?? "");
      return { call: toolCallOf(use), output };
    });
    // A request that was refused starts no agent, and the next agent must not get its task.
    const refused = new Set(
      calls.filter(({ output }) => !output.includes("agentId")).map(({ call }) => call.id),
    );
    const requests = this.#subagentRequests.get(keyOf(run.owner, root));
    requests?.splice(0, requests.length, ...requests.filter(({ toolUseId }) => !refused.has(toolUseId)));

    const hasFailed = (id: string): boolean =>
      this.#steps.positions.of(run).newest?.failedCalls.includes(failureHash(run, id)) ?? false;
    return this.#step(call, [hook.prompt_id, ...calls.map(({ call }) => call.id || randomUUID())], {
      action: { text: "", toolCalls: calls.map(({ call }) => call), model: hook.model || null },
      observe: () =>
        calls.map(({ call, output }) =>
          toolResult(output, call.id || null, hasFailed(call.id) || REJECTED.test(output)),
        ),
    });
  }

  async #step(
    { hook, caller, run, root, signal }: HookCall,
    identity: string[],
    step: Partial<SubagentRequest> & { action?: Action; observe(): ObservationPart[] },
  ): Promise<object | null> {
    const { positions } = this.#steps;
    const parentRunId = hook.agent_id ? (step.parentRunId ?? root) : caller.parentRunId;
    const taskKey = hook.agent_id ? null : caller.taskKey;
    const { stepId, reminder } = await this.#steps.take(
      run,
      {
        stepId: hashOf(run.id, JSON.stringify(identity)),
        labels: caller.labels,
        parentRunId,
        traceparent: caller.traceparent,
      },
      () => {
        const summary = this.#summaries.get(this.#summaryKey(run));
        this.#summaries.delete(this.#summaryKey(run));
        return {
          opening: { task: step.task ?? "", origin: "hook", parentRunId, taskKey },
          action: step.action ?? null,
          observation: [...(summary ? [message("system", summary)] : []), ...step.observe()],
          compaction: summary !== undefined || Boolean(positions.of(run).newest?.compacted),
        };
      },
      { placement: "hook", signal },
    );
    const isPrompt = !step.action && positions.of(run).newest?.stepId === stepId;
    run.promptStep = isPrompt ? { stepId, historyHash: null } : null;
    const hookEventName = hook.hook_event_name;
    return reminder ? { hookSpecificOutput: { hookEventName, additionalContext: reminder } } : null;
  }

  #noteSubagentRequest({ hook, run, root }: HookCall): void {
    if (!SPAWNS.test(hook.tool_name)) return;
    const input = fieldsOf(hook.tool_input);
    const [type, task] = [stringOf(input.subagent_type), stringOf(input.prompt)];
    const asked = { toolUseId: hook.tool_use_id, type, task, parentRunId: run.id };
    const key = keyOf(run.owner, root);
    this.#subagentRequests.set(
      key,
      [...(this.#subagentRequests.get(key) ?? []), asked].slice(-MAX_SUBAGENT_REQUESTS),
    );
  }

  #summaryKey(run: ActiveRun): string {
    return keyOf(run.owner, `${run.id} ${this.#steps.positions.of(run).newest?.stepId}`);
  }
}

function keyOf(owner: string | null, name: string): string {
  return `${owner}\n${name}`;
}

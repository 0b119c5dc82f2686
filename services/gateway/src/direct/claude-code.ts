import { randomUUID } from "node:crypto";
import type { ObservationPart } from "@onbook/schemas";
import { contentText, fieldsOf, hashOf, message, stringOf, toolResult, userParts } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Core } from "../core/core.ts";
import type { Run } from "../core/runs.ts";
import { type Caller, usable } from "../proxy/caller.ts";
import { MB } from "../settings.ts";
import type { Action, Steps } from "./steps.ts";

/** Claude Code adds fields and events all the time, so only what cannot be done without is required. */
const text = z.string().catch("");
const toolUse = { tool_name: text, tool_use_id: text, tool_input: z.unknown().optional() };
const hookInput = z.object({
  hook_event_name: z.string(),
  session_id: z.string().min(1),
  agent_id: text,
  agent_type: text,
  model: text,
  prompt_id: text,
  prompt: text,
  ...toolUse,
  tool_calls: z.array(z.object({ ...toolUse, tool_response: z.unknown().optional() })).default([]),
  is_interrupt: z.boolean().catch(false),
  error: text,
  last_assistant_message: text,
  compact_summary: text,
});
type Hook = z.output<typeof hookInput>;

/** A sub-agent that has been asked for. The hook for its start has its id, but not its task. */
interface Errand {
  toolUseId: string;
  type: string;
  task: string;
  parentRunId: string;
}

interface Sighting {
  hook: Hook;
  caller: Caller;
  run: Run;
  /** The run of the session's main agent. */
  root: string;
  signal: AbortSignal;
}

const MAX_ERRANDS = 100;
const SPAWNS = /^(?:Agent|Task)$/;
/** Failures that come before a tool runs, and so fire no hook of their own. */
const REJECTED = /^<tool_use_error>/;

/** Turns Claude Code's hooks into steps. Runs get the ids that they would have by proxy or by import. */
export class ClaudeCodeHooks {
  /** These hold agents' text before it is masked, so they stay in memory. */
  private readonly errands = new LRUCache<string, Errand[]>({
    maxSize: 32 * MB,
    sizeCalculation: (errands) => errands.reduce((sum, { task }) => sum + task.length, 1000),
  });
  private readonly summaries = new LRUCache<string, string>({
    maxSize: 32 * MB,
    sizeCalculation: (summary) => summary.length + 1000,
  });

  constructor(
    private readonly core: Core,
    private readonly steps: Steps,
  ) {}

  /** The hook's output, or null when there is nothing to say. Throws for a body that is not a hook's. */
  async handle(body: unknown, caller: Caller, signal: AbortSignal): Promise<object | null> {
    const hook = hookInput.parse(body);
    // Summaries and suggestions are written by agents without a type, and are not work.
    if (hook.agent_id && !hook.agent_type) return null;
    const root = caller.runId ?? usable(hook.session_id) ?? "";
    const run = await this.core.open(
      (hook.agent_id && usable(`${root}:${hook.agent_id}`)) || root,
      caller.owner,
    );
    if (!run) return null;
    const additionalContext = await this.follow({ hook, caller, run, root, signal });
    const hookEventName = hook.hook_event_name;
    return additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : null;
  }

  private async follow(sighting: Sighting): Promise<string | null> {
    const { hook, run } = sighting;
    const said = { text: hook.last_assistant_message, model: hook.model || null };
    switch (hook.hook_event_name) {
      case "UserPromptSubmit":
        return this.prompted(sighting);
      case "SubagentStart":
        return this.spawned(sighting);
      case "PostToolBatch":
        return this.worked(sighting);
      case "PreToolUse":
        this.noteErrand(sighting);
        break;
      case "PostToolUseFailure":
        if (!hook.is_interrupt) await this.mark(run, () => `failed ${hook.tool_use_id}`);
        break;
      case "PostCompact":
        await this.mark(run, () => this.compactionMark(run));
        this.summaries.set(keyOf(run.owner, this.compactionMark(run)), hook.compact_summary);
        break;
      case "Stop":
        await this.steps.close(run, said, null);
        break;
      case "StopFailure":
        await this.steps.close(run, { text: "", error: said.text || hook.error || "unknown" }, null);
        break;
      case "SubagentStop":
        await this.steps.close(run, said, "finished");
        break;
      case "SessionEnd":
        await this.steps.close(run, null, "finished");
        break;
    }
    return null;
  }

  private prompted(sighting: Sighting): Promise<string | null> {
    const { prompt, prompt_id } = sighting.hook;
    const parts = prompt.startsWith("<task-notification>") ? [message("system", prompt)] : userParts(prompt);
    return this.step(sighting, [prompt_id || randomUUID(), prompt], { task: prompt, observe: () => parts });
  }

  private spawned(sighting: Sighting): Promise<string | null> {
    const { hook, run, root } = sighting;
    const errands = this.errands.get(keyOf(run.owner, root)) ?? [];
    // Sub-agents start in the order in which they were asked for.
    const index = errands.findIndex(({ type }) => type === "" || type === hook.agent_type);
    const [errand] = index < 0 ? [] : errands.splice(index, 1);
    const part = errand
      ? message("user", errand.task)
      : message("system", `${hook.agent_type} agent started.`);
    return this.step(sighting, [hook.prompt_id, "start"], { ...errand, observe: () => [part] });
  }

  private worked(sighting: Sighting): Promise<string | null> {
    const { hook, run, root } = sighting;
    const calls = hook.tool_calls.map(({ tool_use_id: id, tool_name: name, tool_input, tool_response }) => {
      const isText = typeof tool_response === "string" || Array.isArray(tool_response);
      const output = isText ? contentText(tool_response) : JSON.stringify(tool_response ?? "");
      return { call: { id, name, arguments: JSON.stringify(tool_input ?? {}) }, output };
    });
    // An errand that was refused starts no agent, and the next agent must not get its task.
    const refused = new Set(
      calls.filter(({ output }) => !output.includes("agentId")).map(({ call }) => call.id),
    );
    const errands = this.errands.get(keyOf(run.owner, root));
    errands?.splice(0, errands.length, ...errands.filter(({ toolUseId }) => !refused.has(toolUseId)));

    const { marks } = this.steps.positions.of(run);
    return this.step(sighting, [hook.prompt_id, ...calls.map(({ call }) => call.id || randomUUID())], {
      action: { text: "", toolCalls: calls.map(({ call }) => call), model: hook.model || null },
      marks: calls.map(({ call }) => `failed ${call.id}`),
      observe: () =>
        calls.map(({ call, output }) =>
          toolResult(output, call.id || null, marks.has(`failed ${call.id}`) || REJECTED.test(output)),
        ),
    });
  }

  private async step(
    { hook, caller, run, root, signal }: Sighting,
    identity: string[],
    step: Partial<Errand> & { action?: Action; marks?: string[]; observe(): ObservationPart[] },
  ): Promise<string | null> {
    const { positions } = this.steps;
    // The mark's name holds the newest step, which may have come through another gateway.
    await positions.refresh(run);
    const compacted = this.compactionMark(run);
    const parentRunId = hook.agent_id ? (step.parentRunId ?? root) : caller.parentRunId;
    const taskKey = hook.agent_id ? null : caller.taskKey;
    const { reminder } = await this.steps.take(
      run,
      {
        stepId: hashOf(run.id, JSON.stringify(identity)),
        labels: caller.labels,
        marks: [compacted, ...(step.marks ?? [])],
      },
      () => {
        const summary = this.summaries.get(keyOf(run.owner, compacted));
        this.summaries.delete(keyOf(run.owner, compacted));
        return {
          opening: { task: step.task ?? "", origin: "hook", parentRunId, taskKey },
          action: step.action ?? null,
          observation: [...(summary ? [message("system", summary)] : []), ...step.observe()],
          compaction: summary !== undefined || positions.of(run).marks.has(compacted),
        };
      },
      { placement: "hook", signal },
    );
    return reminder;
  }

  private noteErrand({ hook, run, root }: Sighting): void {
    if (!SPAWNS.test(hook.tool_name)) return;
    const input = fieldsOf(hook.tool_input);
    const [type, task] = [stringOf(input.subagent_type), stringOf(input.prompt)];
    const errand = { toolUseId: hook.tool_use_id, type, task, parentRunId: run.id };
    const key = keyOf(run.owner, root);
    this.errands.set(key, [...(this.errands.get(key) ?? []), errand].slice(-MAX_ERRANDS));
  }

  private async mark(run: Run, name: () => string): Promise<void> {
    await this.steps.positions.refresh(run);
    await this.steps.positions.save(run, [name()]);
  }

  private compactionMark(run: Run): string {
    return `compacted ${run.id} ${this.steps.positions.of(run).newest?.stepId}`;
  }
}

function keyOf(owner: string | null, name: string): string {
  return `${owner}\n${name}`;
}

import { callKey, writesIn } from "@onbook/memory";
import type { Mode } from "@onbook/schemas";
import { hashOf } from "@onbook/transcripts";
import type { DeclaredTool } from "../adapters/adapter.ts";
import { asReminder, type ProposedAction } from "../check/checks.ts";
import { definitionsOf } from "../check/tools.ts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { Positions } from "./positions.ts";

export interface CheckAnswer {
  mode: Mode;
  /** The check's outcome, why there is none, or `unchecked` for an action that needs no check. */
  outcome: string;
  /** Framed. If there is one, the action should not run. */
  objection: string | null;
}

interface CheckOptions {
  placement: "api" | "hook";
  signal: AbortSignal;
  labels: Record<string, string>;
  tools?: readonly DeclaredTool[];
  /** Awaited once the action is known to need a check, before the newest step is taken as the one it answers. */
  beforeCheck?(): Promise<void>;
}

const REMEMBERED_OBJECTIONS = 32;

/** Checks actions that come by hook or HTTP API. The caller keeps an objected action from running; there is no redo. */
export class ActionChecks {
  readonly #core: Core;
  readonly #positions: Positions;
  /** Hashes of each run's writes that were objected to. The decision is the agent's, so each runs if chosen again. */
  readonly #objected = new WeakMap<ActiveRun, string[]>();

  constructor(core: Core, positions: Positions) {
    this.#core = core;
    this.#positions = positions;
  }

  async check(run: ActiveRun, action: ProposedAction, options: CheckOptions): Promise<CheckAnswer> {
    const { checks, reminders } = this.#core;
    await this.#positions.refresh(run);
    const labels = { ...options.labels, ...this.#positions.of(run).labels };
    const mode = await this.#core.mode(labels, run.owner);
    const unchecked = { mode, outcome: "unchecked", objection: null };
    const rule = checks.ruleFor(run.id, labels);
    const tools = definitionsOf(options.tools ?? [], action.toolCalls);
    const proposal = mode === "off" ? null : checks.proposalIn(run, action, tools, rule);
    if (!proposal) return unchecked;

    const writes = writesIn(action, tools, rule).map((write) => hashOf(callKey([write])));
    const objected = this.#objected.get(run) ?? [];
    if (writes.length > 0 && writes.every((write) => objected.includes(write))) {
      this.#objected.set(
        run,
        objected.filter((write) => !writes.includes(write)),
      );
      return unchecked;
    }
    await options.beforeCheck?.();
    const stepId = this.#positions.of(run).newest?.stepId;
    if (!stepId) return unchecked;

    const result = await checks.ask(run, stepId, proposal, { mode, signal: options.signal });
    checks.resolve(run, result, { resolution: result.objection ? "blocked" : "released" });
    if (!result.objection) return { mode, outcome: result.reason, objection: null };
    this.#objected.set(run, [...(this.#objected.get(run) ?? []), ...writes].slice(-REMEMBERED_OBJECTIONS));
    const objection = asReminder(result, result.objection);
    reminders.deliver(run, objection, {
      stepId,
      placement: options.placement,
      historyHash: null,
      replyHash: null,
    });
    return { mode, outcome: result.reason, objection: objection.text };
  }
}

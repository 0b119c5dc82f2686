import { callKey, writesIn } from "@onbook/memory";
import type { Mode } from "@onbook/schemas";
import { hashOf } from "@onbook/transcripts";
import type { DeclaredTool } from "../adapters/adapter.ts";
import { asReminder, type CheckResult, type ProposedAction } from "../check/checks.ts";
import { definitionsOf } from "../check/tools.ts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { ForbiddenCall } from "../lessons/lessons.ts";
import { scopeOf } from "../lessons/scope.ts";
import { frame } from "../remind/frame.ts";
import type { Positions } from "./positions.ts";

export interface CheckAnswer {
  mode: Mode;
  /** The check's outcome, why there is none, or `unchecked` for an action that needs no check. */
  outcome: string;
  /** Framed. If there is one, the action should not run. */
  objection: string | null;
  /** Set if an enforced lesson forbids the action, which then draws the objection every time. */
  enforcedLessonId?: string;
}

interface CheckOptions {
  placement: "api" | "hook";
  signal: AbortSignal;
  labels: Record<string, string>;
  tools?: readonly DeclaredTool[];
  /** Whether the proxy has had it checked, so that only an enforced lesson can still speak against it. */
  isChecked?: boolean;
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
    const { checks } = this.#core;
    await this.#positions.refresh(run);
    const labels = { ...options.labels, ...this.#positions.of(run).labels };
    const mode = await this.#core.mode(labels, run.owner);
    const unchecked = { mode, outcome: "unchecked", objection: null };
    const forbidden = await this.#forbiddenIn(action, run, { ...options, labels });
    if (forbidden) return this.#refuse(run, action, forbidden, mode, options);

    const rule = checks.ruleFor(run.id, labels, () => scopeOf(run, labels));
    const tools = definitionsOf(options.tools ?? [], action.toolCalls);
    const proposal = mode === "off" || options.isChecked ? null : checks.proposalIn(run, action, tools, rule);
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
    return { mode, outcome: result.reason, objection: this.#deliver(run, result, result.objection, options) };
  }

  /** For an action that has no run of its caller's. Null unless an enforced lesson forbids it. Nothing is recorded. */
  async refuseWithoutRun(
    owner: string | null,
    action: ProposedAction,
    options: CheckOptions,
  ): Promise<CheckAnswer | null> {
    const forbidden = await this.#forbiddenIn(action, { id: "", owner }, options);
    return (
      forbidden &&
      this.#refuse(null, action, forbidden, await this.#core.mode(options.labels, owner), options)
    );
  }

  async #forbiddenIn(
    action: ProposedAction,
    run: Pick<ActiveRun, "id" | "owner">,
    { labels, placement, tools }: CheckOptions,
  ): Promise<ForbiddenCall | null> {
    const { lessons } = this.#core;
    await lessons.firstLook;
    // The text that a hook brings is the agent's last words, which nothing runs.
    const readsText = placement === "api" && !tools?.length;
    return lessons.enforcerFor(scopeOf(run, labels), readsText)?.(action) ?? null;
  }

  async #refuse(
    run: ActiveRun | null,
    action: ProposedAction,
    forbidden: ForbiddenCall,
    mode: Mode,
    options: CheckOptions,
  ): Promise<CheckAnswer> {
    const { checks, metrics } = this.#core;
    const answer = { mode, outcome: "objected", enforcedLessonId: forbidden.lesson.id };
    metrics.refusedCalls.inc({ cause: "lesson" });
    if (run && mode !== "off") await options.beforeCheck?.();
    const stepId = run && mode !== "off" && this.#positions.of(run).newest?.stepId;
    if (!stepId) return { ...answer, objection: frame(checks.objectionTo(forbidden, run?.id ?? "")) };
    const result = checks.withhold(run, stepId, action, forbidden);
    checks.resolve(run, result, { resolution: "blocked" });
    return { ...answer, objection: this.#deliver(run, result, result.objection, options) };
  }

  /** Returns the objection, framed. */
  #deliver(run: ActiveRun, result: CheckResult, text: string, { placement }: CheckOptions): string {
    const objection = asReminder(result, text);
    const delivery = { stepId: result.stepId, placement, historyHash: null, replyHash: null };
    this.#core.reminders.deliver(run, objection, delivery);
    return objection.text;
  }
}

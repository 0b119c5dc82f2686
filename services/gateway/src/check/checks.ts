import { randomUUID } from "node:crypto";
import {
  type CheckRule,
  checkRuleFor,
  commandOf,
  enforcedObjection,
  type Proposal,
  proposalOf,
} from "@onbook/memory";
import type { CheckAnswered, Mode, ProposalResolved, ToolCall, ToolDefinition } from "@onbook/schemas";
import { mask, secretsOf } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { ForbiddenCall, Scope } from "../lessons/lessons.ts";
import { frame } from "../remind/frame.ts";
import { OBJECTION_PREFIX, type Reminder } from "../remind/inbox.ts";

/** What the model answered to a step. */
export interface ProposedAction {
  text: string;
  reasoning: string | null;
  toolCalls: ToolCall[];
}

/** How a proposal's wait ended. */
export interface CheckResult {
  checkId: string;
  stepId: string;
  /** The check's outcome, or why there is none: `deadline`, `outage`, `abandoned`, `shadow` or `enforced`. */
  reason: string;
  heldMs: number;
  /** Not framed. */
  objection: string | null;
}

type Resolution = Pick<ProposalResolved, "resolution"> &
  Partial<Pick<ProposalResolved, "reason" | "changed" | "model" | "usage" | "costUsd">>;

interface OpenCheck {
  run: ActiveRun;
  answer: CheckAnswered | null;
  /** Set once the agent has gone on, to the reason for which an objection then expires. */
  expiresAs: string | null;
}

const MAX_OPEN = 100_000;

/** Publishes proposals and waits for the coach's answers, for the proxy, hooks and the HTTP API alike. */
export class Checks {
  readonly #core: Core;
  readonly #open = new LRUCache<string, OpenCheck>({ maxSize: MAX_OPEN, sizeCalculation: () => 1 });
  /** Each run's last action at the time when a reply of it was last withheld. */
  readonly #withheldAfter = new WeakMap<ActiveRun, ActiveRun["lastAction"]>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** `scopeOf` gives the same run, and is asked only if a lesson may name one of its calls. */
  ruleFor(id: string, labels: Record<string, string>, scopeOf: () => Scope): CheckRule {
    const { settings, lessons } = this.#core;
    const rule = checkRuleFor(settings, { id, labels }, settings.wait !== "never");
    return { ...rule, isWatched: (call) => lessons.watches(call, scopeOf) };
  }

  /** Null if there is nothing to check. A claim of being done is checked once for each message of the user. */
  proposalIn(
    run: ActiveRun | null,
    action: ProposedAction,
    tools: readonly ToolDefinition[],
    rule: CheckRule,
  ): Proposal | null {
    const proposal = rule.check === "never" ? null : proposalOf(action, tools, rule);
    return proposal?.kind === "done" && run?.isDoneChecked ? null : proposal;
  }

  /** Publishes the proposal and, unless the mode is shadow, waits for its answer. `keys` are masked in it. */
  async ask(
    run: ActiveRun,
    stepId: string,
    proposal: Proposal,
    { mode, signal, keys }: { mode: Mode; signal: AbortSignal; keys?: readonly string[] },
  ): Promise<CheckResult> {
    const { runs, reminders, context, settings } = this.#core;
    const checkId = OBJECTION_PREFIX + randomUUID();
    const open: OpenCheck = { run, answer: null, expiresAs: mode === "on" ? null : mode };
    const at = context.now();
    this.#open.set(checkId, open);
    run.isDoneChecked ||= proposal.kind === "done";
    const heldUntil = mode === "on" ? Math.round(at + settings.waitDeadline) : null;
    runs.propose(run, { ...proposal, stepId, checkId, heldUntil }, keys);
    if (mode !== "on") return { checkId, stepId, reason: mode, heldMs: 0, objection: null };

    const waited = await reminders.waitUntil(run, () => open.answer !== null, signal);
    open.expiresAs = "late";
    const { outcome = waited, objection = null } = open.answer ?? {};
    const heldMs = Math.max(0, Math.round(context.now() - at));
    this.#core.metrics.checkHolds.observe(heldMs / 1000);
    return { checkId, stepId, reason: outcome, heldMs, objection: outcome === "objected" ? objection : null };
  }

  /** What the model is told of a forbidden call. It is stored, so the call in it is masked. */
  objectionTo({ call, lesson }: ForbiddenCall, runId: string, keys: readonly string[] = []): string {
    const { teams, settings } = this.#core;
    const masked = mask(call.arguments, [...teams.secrets, ...secretsOf(settings), ...keys], runId);
    return enforcedObjection([commandOf({ ...call, arguments: masked })], lesson);
  }

  /** Publishes a reply that an enforced lesson forbids. No answer is waited for, as none could let it through. */
  withhold(
    run: ActiveRun,
    stepId: string,
    { text, reasoning, toolCalls }: ProposedAction,
    forbidden: ForbiddenCall,
    keys?: readonly string[],
  ): CheckResult & { objection: string } {
    const checkId = OBJECTION_PREFIX + randomUUID();
    const objection = this.objectionTo(forbidden, run.id, keys);
    this.#withheldAfter.set(run, run.lastAction);
    const heldUntil = Math.round(this.#core.context.now());
    const enforced = { enforcedLessonId: forbidden.lesson.id, enforcedObjection: objection };
    this.#core.runs.propose(
      run,
      { text, reasoning, toolCalls, stepId, checkId, heldUntil, ...enforced },
      keys,
    );
    return { checkId, stepId, reason: "enforced", heldMs: 0, objection };
  }

  hasWithheldSinceLastAction(run: ActiveRun): boolean {
    return this.#withheldAfter.has(run) && this.#withheldAfter.get(run) === run.lastAction;
  }

  /** Publishes what the agent got. */
  resolve(run: ActiveRun, { checkId, stepId, reason, heldMs }: CheckResult, resolution: Resolution): void {
    const resolved = { checkId, stepId, reason, heldMs, ...resolution };
    this.#core.runs.resolve(run, resolved);
    this.#core.metrics.checks.inc({ resolution: resolved.resolution, reason: resolved.reason });
    if (resolved.changed) this.#core.metrics.changedCalls.inc();
  }

  /** Takes in an answer from the log. Those to other gateways' proposals are ignored. */
  receive(answer: CheckAnswered): void {
    const open = this.#open.get(answer.checkId);
    if (!open || open.run.id !== answer.runId || open.run.owner !== answer.owner) return;
    this.#open.delete(answer.checkId);
    open.answer = answer;
    if (open.expiresAs && answer.outcome === "objected")
      this.#core.reminders.publishExpiry(answer.runId, answer.checkId, open.expiresAs);
  }
}

/** An objection is framed, delivered and put back as any reminder is. */
export function asReminder({ checkId }: CheckResult, objection: string): Reminder {
  return { reviewId: checkId, text: frame(objection) };
}

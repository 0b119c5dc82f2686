import type { ServerResponse } from "node:http";
import { type CheckRule, objectionAfterRelease } from "@onbook/memory";
import type { Usage } from "@onbook/schemas";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { IdentifiedCall } from "../identify/identifier.ts";
import type { Withheld } from "../lessons/forbidden.ts";
import type { Enforcer, Scope } from "../lessons/lessons.ts";
import { scopeOf } from "../lessons/scope.ts";
import { type Call, policyOf } from "../read/call.ts";
import { isUnfinished } from "../record/background-calls.ts";
import type { CallRecorder } from "../record/call-recorder.ts";
import type { ProviderReply } from "../relay/provider-reply.ts";
import type { AgentRequest } from "../relay/relay.ts";
import type { CallReminders } from "../remind/call-reminders.ts";
import { addUsage } from "../spending/usage.ts";
import { asReminder, type CheckResult } from "./checks.ts";
import { Redo } from "./redo.ts";
import { definitionsOf } from "./tools.ts";

/** What the earlier stages made of a call. */
export interface CallStages {
  identified: IdentifiedCall;
  reminders: CallReminders;
  recorder: CallRecorder;
}

/** The check of one proxied reply: hold it, propose it, and on an objection call the provider once more. */
export class ReplyCheck {
  /** Whether the agent got an error in place of a forbidden call. */
  isRefused = false;
  readonly #core: Core;
  readonly #stages: CallStages;
  readonly #rule: CheckRule;

  constructor(core: Core, stages: CallStages) {
    const { call, run } = stages.identified;
    this.#core = core;
    this.#stages = stages;
    this.#rule = core.checks.ruleFor(run?.id ?? "", { ...call.labels, ...run?.labels }, () => this.scope);
  }

  /** What decides which lessons reach the call. */
  get scope(): Scope {
    const { call, run } = this.#stages.identified;
    // Where the provider keeps the history, a request need not repeat the instructions.
    const policy = policyOf(call) ?? (call.isDelta ? undefined : null);
    return scopeOf({ id: run?.id ?? "", owner: call.owner }, { ...call.labels, ...run?.labels }, policy);
  }

  /** Whether the agent has no tools, so that its harness may run the commands in a reply's text. */
  get readsText(): boolean {
    const { call, kind } = this.#stages.identified;
    return !call.hasTools && call.kind === "turn" && kind !== "side";
  }

  /**
   * The reply to go on with. It is `first` unless a redo has succeeded. A forbidden call in it earns a redo where there
   * can be one, but is not kept from the agent here: see `Enforcement.gate`.
   */
  async choose(
    first: ProviderReply,
    agent: AgentRequest,
    response: ServerResponse,
    enforcer: Enforcer | null,
  ): Promise<ProviderReply> {
    const { mode, call } = this.#stages.identified;
    if (mode !== "on" || !this.#mayRedo(first) || (this.#rule.check === "never" && !enforcer)) return first;
    const sparesText = this.#rule.check !== "always";
    if (sparesText && first.reader?.isStream && !call.hasTools) return first;
    const redo = new Redo(this.#core, this.#stages, agent, this.#rule, enforcer);
    const stopKeepAlive = first.keepAlive(response);
    try {
      const isWhole = await first.hold(() => sparesText && first.reader?.opensWith === "text");
      const withheld = isWhole || first.reader?.isComplete ? redo.forbiddenIn(first) : null;
      if (withheld) return await this.#redoForbidden(first, withheld, redo);
      if (isWhole && this.#rule.check !== "never") return await this.#check(first, agent.signal, redo);
      if (first.isTooLargeToHold) this.#core.metrics.oversizedReplies.inc();
      return first;
    } finally {
      stopKeepAlive();
    }
  }

  /** In shadow mode, proposes a reply that has been passed on without being held. */
  async recordInShadow(reply: ProviderReply): Promise<void> {
    if (this.#stages.identified.mode === "shadow" && this.#rule.check !== "never" && this.#mayRedo(reply))
      await this.#check(reply, this.#core.draining, null);
  }

  /**
   * Records that the agent gets an error in place of this reply, and keeps the objection for the run's next call.
   * Returns whether that call would be the first to tell the model, so that the agent should make it.
   */
  recordRefusal(withheld: Withheld, passedUsage: Usage | null): boolean {
    const { checks, reminders } = this.#core;
    const { identified, recorder } = this.#stages;
    if (this.isRefused) return false;
    this.isRefused = true;
    if (identified.kind !== "turn") return false;
    const isFirst = !identified.run || !checks.hasWithheldSinceLastAction(identified.run);
    const { run, result } = this.#withhold(withheld);
    // The step's action has the tokens that were reported in the part of a stream that the agent got.
    const usage = addUsage(withheld.reply.usage, passedUsage, -1);
    checks.resolve(run, result, { resolution: "blocked", ...recorder.billFor({ ...withheld.reply, usage }) });
    if (identified.mode !== "on") return false;
    reminders.defer(run, asReminder(result, result.objection));
    // A retry that names no run may open a new one, and would then be invited again.
    return isFirst && identified.call.runId !== null;
  }

  #mayRedo(reply: ProviderReply): boolean {
    const { identified, reminders } = this.#stages;
    return identified.kind === "turn" && reply.status < 300 && !reminders.isRetryOfRedo;
  }

  #withhold(withheld: Withheld): { run: ActiveRun; result: CheckResult & { objection: string } } {
    const { identified, recorder } = this.#stages;
    const run = recorder.runFor(withheld.reply);
    const stepId = recorder.stepIdIn(run);
    return {
      run,
      result: this.#core.checks.withhold(run, stepId, withheld.reply, withheld, identified.call.keys),
    };
  }

  async #redoForbidden(first: ProviderReply, withheld: Withheld, redo: Redo): Promise<ProviderReply> {
    const { identified, reminders, recorder } = this.#stages;
    if (!reminders.hasPlace || hasActed(identified.call, first)) return first;
    const { run, result } = this.#withhold(withheld);
    const outcome = await redo.run(run, first, null, result, result.objection);
    if (outcome.second) return outcome.second;
    // The gate will refuse the first reply, and this is the record of it.
    this.isRefused = true;
    const usage = addUsage(withheld.reply.usage, outcome.billed?.usage ?? null, 1);
    this.#core.checks.resolve(run, result, {
      resolution: "blocked",
      ...recorder.billFor({ ...withheld.reply, usage }),
    });
    return first;
  }

  async #check(first: ProviderReply, signal: AbortSignal, redo: Redo | null): Promise<ProviderReply> {
    const { checks } = this.#core;
    const { identified, recorder } = this.#stages;
    const { call, mode } = identified;
    const reply = first.reader?.reply(null);
    if (!first.reader || !reply || reply.error || isUnfinished(reply.stopReason)) return first;
    const providerCalls = call.adapter.providerCalls?.(first.reader.body()) ?? [];
    const toolCalls = reply.toolCalls.filter(({ id }) => !providerCalls.includes(id));
    const tools = definitionsOf(call.adapter.toolsOf(call.body), toolCalls);
    const proposal = checks.proposalIn(identified.run, { ...reply, toolCalls }, tools, this.#rule);
    if (!proposal) return first;

    const run = recorder.runFor(reply);
    // A run's id decides its arm under --split, and a run without a name has only just got one.
    if (checks.ruleFor(run.id, run.labels ?? {}, () => this.scope).check === "never") return first;
    const options = { mode, signal, keys: call.keys };
    const result = await checks.ask(run, recorder.stepIdIn(run), proposal, options);
    recorder.sentAt += result.heldMs;
    run.checkedCalls = toolCalls.map(({ id }) => id);
    const isTooLate = hasActed(call, first);
    if (!result.objection || !redo) checks.resolve(run, result, { resolution: "released" });
    else if (isTooLate || !this.#stages.reminders.hasPlace) {
      this.#core.reminders.defer(run, asReminder(result, objectionAfterRelease(result.objection)));
      checks.resolve(run, result, {
        resolution: "released",
        reason: isTooLate ? "provider-acted" : "no-place",
      });
    } else {
      const outcome = await redo.run(run, first, proposal, result, result.objection);
      if (outcome.second) return outcome.second;
      const { reason, billed } = outcome;
      checks.resolve(run, result, {
        resolution: "released",
        reason,
        ...(billed && recorder.billFor(billed)),
      });
    }
    return first;
  }
}

/** Whether the provider has done something that a second call cannot take back. */
function hasActed(call: Call, { reader }: ProviderReply): boolean {
  return Boolean(call.conversationId || call.adapter.providerCalls?.(reader?.body() ?? {}).length);
}

import type { ServerResponse } from "node:http";
import { type CheckRule, changedBy, objectionAfterRelease, type Proposal } from "@onbook/memory";
import { childController } from "@onbook/service";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { IdentifiedCall } from "../identify/identifier.ts";
import { isUnfinished } from "../record/background-calls.ts";
import type { CallRecorder } from "../record/call-recorder.ts";
import { MAX_HELD_BYTES, type ProviderReply } from "../relay/provider-reply.ts";
import { type AgentRequest, send } from "../relay/relay.ts";
import type { CallReminders } from "../remind/call-reminders.ts";
import { asReminder, type CheckResult } from "./checks.ts";
import { definitionsOf } from "./tools.ts";

/** A model thinks longer over an objection, so the second call may take this many times as long as the first. */
const REDO_PATIENCE = 3;

/** What the earlier stages made of a call. */
export interface CallStages {
  identified: IdentifiedCall;
  reminders: CallReminders;
  recorder: CallRecorder;
}

/** The check of one proxied reply: hold it, propose it, and on an objection call the provider once more. */
export class ReplyCheck {
  readonly #core: Core;
  readonly #stages: CallStages;
  readonly #agent: AgentRequest;
  readonly #rule: CheckRule;

  constructor(core: Core, stages: CallStages, agent: AgentRequest) {
    const { call, run } = stages.identified;
    this.#core = core;
    this.#stages = stages;
    this.#agent = agent;
    this.#rule = core.checks.ruleFor(run?.id ?? "", { ...call.labels, ...run?.labels });
  }

  /** The one reply that the agent gets. It is `first` unless a redo has succeeded. */
  async choose(first: ProviderReply, response: ServerResponse): Promise<ProviderReply> {
    const { mode, call } = this.#stages.identified;
    if (mode !== "on" || !this.#applies(first)) return first;
    const sparesText = this.#rule.check === "auto";
    if (sparesText && first.reader?.isStream && !call.hasTools) return first;
    const stopKeepAlive = first.keepAlive(response);
    try {
      if (await first.hold(() => sparesText && first.reader?.opensWith === "text"))
        return await this.#check(first);
      if (first.heldBytes > MAX_HELD_BYTES) this.#core.metrics.oversizedReplies.inc();
      return first;
    } finally {
      stopKeepAlive();
    }
  }

  /** In shadow mode, proposes a reply that has been passed on without being held. */
  async recordInShadow(reply: ProviderReply): Promise<void> {
    if (this.#stages.identified.mode === "shadow" && this.#applies(reply)) await this.#check(reply);
  }

  #applies(reply: ProviderReply): boolean {
    const { identified, reminders } = this.#stages;
    const isChecked = this.#rule.check !== "never" && identified.kind === "turn";
    return isChecked && reply.status < 300 && !reminders.isRetryOfRedo;
  }

  async #check(first: ProviderReply): Promise<ProviderReply> {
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
    if (checks.ruleFor(run.id, run.labels ?? {}).check === "never") return first;
    const options = { mode, signal: this.#agent.signal, keys: call.keys };
    const result = await checks.ask(run, recorder.stepIdIn(run), proposal, options);
    recorder.sentAt += result.heldMs;
    run.checkedCalls = toolCalls.map(({ id }) => id);
    const hasActed = providerCalls.length > 0 || Boolean(call.conversationId);
    if (!result.objection) checks.resolve(run, result, { resolution: "released" });
    else if (hasActed || !this.#stages.reminders.hasPlace) {
      this.#core.reminders.defer(run, asReminder(result, objectionAfterRelease(result.objection)));
      checks.resolve(run, result, {
        resolution: "released",
        reason: hasActed ? "provider-acted" : "no-place",
      });
    } else return this.#redo(run, first, proposal, result, result.objection);
    return first;
  }

  async #redo(
    run: ActiveRun,
    first: ProviderReply,
    proposal: Proposal,
    result: CheckResult,
    objection: string,
  ): Promise<ProviderReply> {
    const { checks, context, settings } = this.#core;
    const { reminders, recorder } = this.#stages;
    const obstacle = await reminders.addObjection(run, result.stepId, asReminder(result, objection));
    const sentAt = context.now();
    const deadlineMs = settings.waitDeadline + REDO_PATIENCE * (sentAt - recorder.sentAt);
    const second = obstacle ? null : await this.#callAgain(deadlineMs);
    const reply = second?.reader?.reply(null);
    const isOversized = second && second.status < 300 && second.heldBytes > MAX_HELD_BYTES;
    if (second && reply && (!reply.error || isOversized)) {
      const changed = isOversized ? null : changedBy(proposal, reply, this.#rule);
      checks.resolve(run, result, {
        resolution: "redone",
        changed,
        ...recorder.billFor(first.reader?.reply(null)),
      });
      run.checkedCalls = reply.toolCalls.map(({ id }) => id);
      recorder.sentAt = sentAt;
      first.discard();
      return second;
    }
    const reason = this.#agent.signal.aborted ? "abandoned" : (obstacle ?? "redo-failed");
    second?.discard();
    reminders.withdrawObjection();
    this.#core.reminders.publishExpiry(run.id, result.checkId, reason);
    checks.resolve(run, result, {
      resolution: "released",
      reason,
      ...(reply?.usage && recorder.billFor(reply)),
    });
    recorder.sentAt += context.now() - sentAt;
    return first;
  }

  /** The second reply is held whole, so that the first is still there if it fails or is too slow. */
  async #callAgain(deadlineMs: number): Promise<ProviderReply | null> {
    const call = childController(this.#agent.signal);
    const timer = setTimeout(() => call.abort(), deadlineMs);
    try {
      const second = await send({ ...this.#agent, signal: call.signal }, this.#stages.reminders.rewrite());
      await second.hold();
      return second;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }
}

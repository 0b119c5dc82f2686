import { type CheckRule, changedBy, type Proposal } from "@onbook/memory";
import { childController } from "@onbook/service";
import type { Reply } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import { firstForbidden, type Withheld } from "../lessons/forbidden.ts";
import type { Enforcer } from "../lessons/lessons.ts";
import type { ProviderReply } from "../relay/provider-reply.ts";
import { type AgentRequest, send } from "../relay/relay.ts";
import { asReminder, type CheckResult } from "./checks.ts";
import type { CallStages } from "./reply-check.ts";

/** A model thinks longer over an objection, so the second call may take this many times as long as the first. */
const REDO_PATIENCE = 3;

/** The second reply, whose proposal has been resolved. Or else why there is none, and any part that is billed. */
type RedoOutcome = { second: ProviderReply } | { second: null; reason: string; billed: Reply | null };

/** The one further provider call that an objection causes. */
export class Redo {
  constructor(
    private readonly core: Core,
    private readonly stages: CallStages,
    private readonly agent: AgentRequest,
    private readonly rule: CheckRule,
    private readonly enforcer: Enforcer | null,
  ) {}

  /** The forbidden call in a reply that is held whole. */
  forbiddenIn({ reader }: ProviderReply): Withheld | null {
    const { adapter } = this.stages.identified.call;
    return reader && this.enforcer && firstForbidden(adapter, [reader.body()], this.enforcer);
  }

  /** `proposal` is null where the objection is an enforced lesson's. */
  async run(
    run: ActiveRun,
    first: ProviderReply,
    proposal: Proposal | null,
    result: CheckResult,
    objection: string,
  ): Promise<RedoOutcome> {
    const { checks, context, settings } = this.core;
    const { reminders, recorder } = this.stages;
    const giveUpObjection = (reason: string): void => {
      reminders.withdrawObjection();
      this.core.reminders.publishExpiry(run.id, result.checkId, reason);
    };
    const obstacle = await reminders.addObjection(run, result.stepId, asReminder(result, objection));
    const sentAt = context.now();
    const deadlineMs = settings.waitDeadline + REDO_PATIENCE * (sentAt - recorder.sentAt);
    const second = obstacle ? null : await this.#callAgain(deadlineMs);
    const reply = second?.reader?.reply(null);
    const isOversized = second && second.status < 300 && second.isTooLargeToHold;
    if (second && reply && (!reply.error || isOversized)) {
      const isForbidden = this.forbiddenIn(second) !== null;
      const changed = isOversized ? null : proposal ? changedBy(proposal, reply, this.rule) : !isForbidden;
      const bill = recorder.billFor(first.reader?.reply(null));
      checks.resolve(run, result, { resolution: "redone", changed, ...bill });
      // The agent will get neither reply, so the objection is in no history.
      if (isForbidden) giveUpObjection("enforced");
      // After an enforced lesson's objection, a hook may still have the second reply's calls checked.
      run.checkedCalls = proposal ? reply.toolCalls.map(({ id }) => id) : [];
      recorder.sentAt = sentAt;
      first.discard();
      return { second };
    }
    const reason = this.agent.signal.aborted ? "abandoned" : (obstacle ?? "redo-failed");
    second?.discard();
    giveUpObjection(reason);
    recorder.sentAt += context.now() - sentAt;
    return { second: null, reason, billed: reply?.usage ? reply : null };
  }

  /** The second reply is held whole, so that the first is still there if it fails or is too slow. */
  async #callAgain(deadlineMs: number): Promise<ProviderReply | null> {
    const call = childController(this.agent.signal);
    const timer = setTimeout(() => call.abort(), deadlineMs);
    try {
      const second = await send({ ...this.agent, signal: call.signal }, this.stages.reminders.rewrite());
      await second.hold();
      return second;
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }
}

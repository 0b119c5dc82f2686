import { type Mode, makeEvent } from "@onbook/schemas";
import type { Context } from "@onbook/service";
import { claimReminder } from "@onbook/store";
import type { Metrics } from "../metrics.ts";
import type { GatewaySettings } from "../settings.ts";
import { Inbox, type Mail, type Reminder } from "./inbox.ts";
import type { Outbox } from "./outbox.ts";
import type { Run, Runs } from "./runs.ts";
import type { Tables } from "./tables.ts";

/** Where a reminder went. The hashes are null where the client or the provider keeps it in the history. */
export interface Delivery {
  stepId: string;
  placement: string;
  historyHash: string | null;
  replyHash: string | null;
}

interface Surroundings {
  settings: GatewaySettings;
  context: Context;
  metrics: Metrics;
  tables: Tables;
  runs: Runs;
  draining: AbortSignal;
}

const OUTAGE_CHECK_MS = 250;
/** Mail outlives an idle run by this long, so that ending the run finds its reminder to expire. */
const ENDING_MS = 60_000;

/** A reminder's life at a gateway: awaited, claimed for one step, then delivered or expired. */
export class Reminders {
  readonly inbox: Inbox;
  /** The count of verdicts at the last wait that heard none. Until it moves, the coach is taken for dead. */
  private silentAt = -1;

  constructor(
    private readonly core: Surroundings,
    private readonly outbox: Outbox,
  ) {
    const { idleTime, waitDeadline } = core.settings;
    this.inbox = new Inbox(idleTime + waitDeadline + ENDING_MS, (runId, mail) => {
      // One that is in a call right now will be reported as delivered, with the reply.
      if (!mail.pending?.claimedFor || !core.runs.get(runId)?.calls) this.expire(runId, mail, "superseded");
    });
  }

  /** Holds on until the step has its verdict, the deadline passes, the caller leaves, or none can come. */
  async wait(run: Run, stepId: string, signal: AbortSignal): Promise<void> {
    const mail = this.inbox.of(run.id, run.owner);
    if (mail.judged.includes(stepId)) return;
    const received = this.inbox.received;
    const stopTimer = this.core.metrics.waits.startTimer();
    this.outbox.hurry();
    const outcome = await new Promise<string>((resolve) => {
      const finish = (result: string): void => {
        clearTimeout(timer);
        clearInterval(watch);
        mail.listeners.delete(check);
        resolve(result);
      };
      const check = (): void => {
        if (mail.judged.includes(stepId)) finish("verdict");
        else if (signal.aborted || this.core.draining.aborted) finish("abandoned");
        else if (this.outbox.stalled || mail.overdue || this.silentAt === this.inbox.received)
          finish("outage");
      };
      const timer = setTimeout(finish, this.core.settings.waitDeadline, "deadline");
      const watch = setInterval(check, OUTAGE_CHECK_MS);
      mail.listeners.add(check);
      check();
    });
    if (outcome === "deadline") {
      this.silentAt = received;
      mail.overdue = true;
    }
    stopTimer({ outcome });
  }

  /**
   * The reminder that this step carries, if any. A retry of the step gets the same one.
   * `stepsSince` counts the steps after a given one, for callers that see more of the run than this gateway did.
   */
  async claim(
    run: Run,
    stepId: string,
    mode: Mode,
    stepsSince: (stepId: string) => number = () => 0,
  ): Promise<Reminder | null> {
    const mail = this.inbox.of(run.id, run.owner);
    const { pending, delivered } = mail;
    if (mode === "on" && delivered?.stepId === stepId) return delivered;
    if (!pending) return null;
    const seen = run.steps.size - 1 - (run.steps.get(pending.stepId) ?? run.steps.size);
    const isStale = Math.max(seen, stepsSince(pending.stepId)) > this.core.settings.reminderSteps;
    if (mode !== "on" || isStale) {
      this.expire(run.id, mail, mode === "on" ? "stale" : mode);
      return null;
    }
    // Another branch of the run is carrying it right now.
    if (pending.claimedFor && pending.claimedFor !== stepId && run.calls > 1) return null;

    const { reviewId, claimedFor: failedStepId } = pending;
    pending.claimedFor = stepId;
    const claim = await this.core.tables.ask((sql) =>
      claimReminder(sql, { reviewId, runId: run.id, stepId, failedStepId }),
    );
    if (claim?.value) return pending;
    if (claim && mail.pending === pending) mail.pending = null;
    // A claim that took too long may still land, so the next one names it as the claim to replace.
    if (!claim) pending.claimedFor = failedStepId ?? stepId;
    return null;
  }

  deliver(run: Run, { reviewId, text }: Reminder, delivery: Delivery): void {
    const mail = this.inbox.of(run.id, run.owner);
    const event = makeEvent("ReminderDelivered", {
      ...delivery,
      runId: run.id,
      at: this.core.context.now(),
      reviewId,
      text,
    });
    if (mail.delivered?.reviewId !== reviewId) this.core.metrics.reminders.inc({ outcome: "delivered" });
    this.inbox.receive(event);
    mail.delivered = { reviewId, text, stepId: delivery.stepId };
    this.outbox.send(event);
  }

  /** The provider took a call without this reminder, and not with it. */
  refused(run: Run, reviewId: string): void {
    const mail = this.inbox.of(run.id, run.owner);
    if (mail.pending?.reviewId === reviewId) this.expire(run.id, mail, "refused");
  }

  /** Gives up the run's undelivered reminder, if it has one. */
  expire(runId: string, mail: Mail, reason: string): void {
    if (!mail.pending) return;
    const event = makeEvent("ReminderExpired", {
      runId,
      at: this.core.context.now(),
      reviewId: mail.pending.reviewId,
      reason,
    });
    this.core.metrics.reminders.inc({ outcome: reason });
    this.inbox.receive(event);
    this.outbox.send(event);
  }
}

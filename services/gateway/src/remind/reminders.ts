import { type Mode, makeEvent } from "@onbook/schemas";
import { type Claim, claimReminder } from "@onbook/store";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { Outbox } from "../record/outbox.ts";
import { Inbox, isObjection, type Reminder, type RunVerdicts } from "./inbox.ts";

/** Where a reminder went. The hashes are null where the client or the provider keeps it in the history. */
export interface Delivery {
  stepId: string;
  placement: string;
  historyHash: string | null;
  replyHash: string | null;
}

const OUTAGE_CHECK_MS = 250;
/** Verdicts outlive an idle run by this long, so that ending the run finds its reminder to expire. */
const ENDING_MS = 60_000;

/** A reminder's life at a gateway: awaited, claimed for one step, then delivered or expired. */
export class Reminders {
  readonly inbox: Inbox;
  /** How many verdicts had come when a wait last timed out. Until another comes, the coach counts as down. */
  #silentAt = -1;
  readonly #core: Core;
  readonly #outbox: Outbox;

  constructor(core: Core, outbox: Outbox) {
    this.#core = core;
    this.#outbox = outbox;
    const { idleTime, waitDeadline } = core.settings;
    this.inbox = new Inbox(idleTime + waitDeadline + ENDING_MS, (runId, verdicts) => {
      // One that is in a call right now will be reported as delivered, with the reply.
      if (!verdicts.pending?.claimedFor || !core.runs.get(runId)?.calls)
        this.expire(runId, verdicts, "superseded");
    });
  }

  /** Holds on until the step has its verdict, the deadline passes, the caller leaves, or none can come. */
  async wait(run: ActiveRun, stepId: string, signal: AbortSignal): Promise<void> {
    const verdicts = this.inbox.of(run.id, run.owner);
    if (verdicts.judged.includes(stepId)) return;
    const stopTimer = this.#core.metrics.waits.startTimer();
    stopTimer({ outcome: await this.waitUntil(run, () => verdicts.judged.includes(stepId), signal) });
  }

  /** Waits for the coach to answer, and says what ended the wait: `verdict`, `deadline`, `outage` or `abandoned`. */
  async waitUntil(run: ActiveRun, isAnswered: () => boolean, signal: AbortSignal): Promise<string> {
    const verdicts = this.inbox.of(run.id, run.owner);
    const received = this.inbox.received;
    this.#outbox.flush();
    const outcome = await new Promise<string>((resolve) => {
      const finish = (result: string): void => {
        clearTimeout(timer);
        clearInterval(watch);
        verdicts.listeners.delete(check);
        resolve(result);
      };
      const check = (): void => {
        if (isAnswered()) finish("verdict");
        else if (signal.aborted || this.#core.draining.aborted || this.#core.forgotten.has(run.id))
          finish("abandoned");
        else if (this.#outbox.stalled || verdicts.overdue || this.#silentAt === this.inbox.received)
          finish("outage");
      };
      const timer = setTimeout(finish, this.#core.settings.waitDeadline, "deadline");
      const watch = setInterval(check, OUTAGE_CHECK_MS);
      verdicts.listeners.add(check);
      check();
    });
    if (outcome === "deadline") {
      this.#silentAt = received;
      verdicts.overdue = true;
    }
    return outcome;
  }

  /**
   * The reminder that this step carries, if any. A retry of the step gets the same one.
   * `stepsSince` counts the steps after a given one, for callers that see more of the run than this gateway did.
   */
  async claim(
    run: ActiveRun,
    stepId: string,
    mode: Mode,
    stepsSince: (stepId: string) => number = () => 0,
  ): Promise<Reminder | null> {
    const verdicts = this.inbox.of(run.id, run.owner);
    const { pending, delivered } = verdicts;
    if (this.#core.forgotten.has(run.id)) return null;
    if (mode === "on" && delivered?.stepId === stepId) return delivered;
    if (!pending) return null;
    const seen = run.steps.size - 1 - (run.steps.get(pending.stepId) ?? run.steps.size);
    const isStale = Math.max(seen, stepsSince(pending.stepId)) > this.#core.settings.reminderSteps;
    if (mode !== "on" || isStale) {
      this.expire(run.id, verdicts, mode === "on" ? "stale" : mode);
      return null;
    }
    // Another branch of the run is carrying it right now.
    if (pending.claimedFor && pending.claimedFor !== stepId && run.calls > 1) return null;

    const { reviewId, claimedFor: failedStepId } = pending;
    pending.claimedFor = stepId;
    const claim = await this.claimInLedger(run, reviewId, stepId, failedStepId);
    if (claim === "claimed") return pending;
    if (claim === "muted" && verdicts.pending === pending) this.expire(run.id, verdicts, claim);
    if (claim === "taken" && verdicts.pending === pending) verdicts.pending = null;
    // A claim that took too long may still land, so the next one names it as the claim to replace.
    if (claim === "outage") pending.claimedFor = failedStepId ?? stepId;
    return null;
  }

  async claimInLedger(
    run: ActiveRun,
    reviewId: string,
    stepId: string,
    failedStepId: string | null,
  ): Promise<Claim | "outage"> {
    const claim = { reviewId, runId: run.id, stepId, failedStepId };
    return (await this.#core.tables.ask((sql) => claimReminder(sql, claim)))?.value ?? "outage";
  }

  deliver(run: ActiveRun, { reviewId, text }: Reminder, delivery: Delivery): void {
    const verdicts = this.inbox.of(run.id, run.owner);
    const event = makeEvent("ReminderDelivered", {
      ...delivery,
      runId: run.id,
      at: this.#core.context.now(),
      reviewId,
      text,
      objection: isObjection(reviewId),
    });
    const isFirst = !event.objection && verdicts.delivered?.reviewId !== reviewId;
    if (isFirst) this.#core.metrics.reminders.inc({ outcome: "delivered" });
    this.inbox.receive(event);
    if (!event.objection) verdicts.delivered = { reviewId, text, stepId: delivery.stepId };
    this.#outbox.send(event);
  }

  /** Keeps an objection for the run's next call at this gateway. */
  defer(run: ActiveRun, objection: Reminder): void {
    const verdicts = this.inbox.of(run.id, run.owner);
    this.expireDeferred(run.id, verdicts, "superseded");
    verdicts.deferred = objection;
  }

  expireDeferred(runId: string, { deferred }: RunVerdicts, reason: string): void {
    if (deferred) this.publishExpiry(runId, deferred.reviewId, reason);
  }

  /** The provider took a call without this reminder, and not with it. */
  refused(run: ActiveRun, reviewId: string): void {
    const verdicts = this.inbox.of(run.id, run.owner);
    if (verdicts.pending?.reviewId === reviewId) this.expire(run.id, verdicts, "refused");
    if (verdicts.deferred?.reviewId === reviewId) this.expireDeferred(run.id, verdicts, "refused");
  }

  /** Gives up the run's undelivered reminder, if it has one. */
  expire(runId: string, verdicts: RunVerdicts, reason: string): void {
    if (verdicts.pending) this.publishExpiry(runId, verdicts.pending.reviewId, reason);
  }

  publishExpiry(runId: string, reviewId: string, reason: string): void {
    const objection = isObjection(reviewId);
    const event = makeEvent("ReminderExpired", {
      runId,
      at: this.#core.context.now(),
      reviewId,
      reason,
      objection,
    });
    if (!objection) this.#core.metrics.reminders.inc({ outcome: reason });
    this.inbox.receive(event);
    this.#outbox.send(event);
  }
}

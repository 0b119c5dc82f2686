import type { StepObserved } from "@onbook/schemas";
import { type LedgerEntry, mayHaveCarriedReminder } from "@onbook/store";
import type { Insert } from "../adapters/adapter.ts";
import { splice } from "../adapters/splice.ts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { IdentifiedCall } from "../identify/identifier.ts";
import { stepIdOf } from "../read/history.ts";
import { actionHash, RECENT_ACTIONS } from "./cue.ts";
import type { Reminder } from "./inbox.ts";

/** A request with its reminders in it, and every other byte as it was. */
export interface Rewrite {
  body: Buffer;
  headers: Record<string, string> | undefined;
}

type PlacedReminder = Reminder & Insert & { isPutBack: boolean };

/** The remind stage: the reminders of one proxied call, those that are put back and the new one. */
export class CallReminders {
  readonly #core: Core;
  readonly #identified: IdentifiedCall;
  readonly #old: PlacedReminder[];
  #new: PlacedReminder | null = null;
  #withdrawn: Reminder | null = null;
  /** Whether an old reminder may be missing, so that signatures of thinking may not match. */
  #dropThinking: boolean;
  #hasCountedDrop = false;

  constructor(core: Core, identified: IdentifiedCall) {
    const { call, run, history, hasLedger } = identified;
    this.#core = core;
    this.#identified = identified;
    this.#old = history.putBacks(run?.id ?? null, call).map((entry) => ({ ...entry, isPutBack: true }));
    this.#dropThinking = !hasLedger || (history.sentWithoutLedger && this.#old.length > 0);
  }

  get hasNew(): boolean {
    return this.#new !== null;
  }

  /** Waits for the step's verdict if `--wait` says so, and claims the run's pending reminder for this call. */
  async claimNew(step: StepObserved, signal: AbortSignal): Promise<void> {
    const { call, run, mode } = this.#identified;
    const { reminders, settings } = this.#core;
    if (!run || call.last.action || call.adapter.acceptsReminder?.(call) === false) return;
    const recentActions = (): string[] =>
      call.isDelta
        ? run.recentActions
        : call.replies.slice(-RECENT_ACTIONS).map(({ action }) => actionHash(action));
    if (mode === "on" && this.#core.holds(step, recentActions))
      await reminders.wait(run, step.stepId, signal);
    if (signal.aborted) return;
    const reminder = await reminders.claim(run, step.stepId, mode, (earlier) => {
      const index = call.steps.findLastIndex(({ before }) => stepIdOf(run.id, before) === earlier);
      return index < 0 ? 0 : call.steps.length - 1 - index;
    });
    if (!reminder) return;
    // A provider that keeps the history keeps the reminder in it too.
    const placement = call.isDelta ? "stay" : settings.placement;
    const isPutBack = !call.isDelta && (placement === "stay" || Boolean(call.adapter.putsBackOnce?.(call)));
    this.#new = { reviewId: reminder.reviewId, text: reminder.text, step: call.last, placement, isPutBack };
  }

  /** Takes the new reminder out again, after the provider refused the call with it. */
  withdrawNew(): void {
    this.#withdrawn = this.#new;
    this.#new = null;
  }

  /** Null if the request goes as it came, which it also does after a fault of the gateway's own. */
  rewrite(): Rewrite | null {
    const { call, history } = this.#identified;
    const inserts = this.#new ? [...this.#old, this.#new] : this.#old;
    if (inserts.length === 0 && !this.#dropThinking) return null;
    try {
      const { edits, headers, dropsThinking } = call.adapter.rewrite(call, inserts, this.#dropThinking);
      if (dropsThinking && !this.#hasCountedDrop) {
        this.#core.metrics.thinkingDrops.inc();
        this.#hasCountedDrop = history.sentWithoutLedger = true;
      }
      return edits.length > 0 ? { body: splice(call.bytes, edits), headers } : null;
    } catch (error) {
      this.#new = null;
      return this.#core.reportUnobserved(error);
    }
  }

  /**
   * The request with `drop_block` set, to retry after a signature error. Null if no reminder can have caused it.
   * One can even though the ledger answered, because another gateway may have been unable to write to it.
   */
  async withDropBlock(): Promise<Rewrite | null> {
    if (this.#dropThinking || (this.#old.length === 0 && !(await this.#mayHaveCarriedReminder())))
      return null;
    this.#dropThinking = true;
    const rewrite = this.rewrite();
    return this.#hasCountedDrop ? rewrite : null;
  }

  /** Publishes the delivery of this call's reminder, and returns its ledger entries, one for each of `replyHashes`. */
  deliver(run: ActiveRun, stepId: string, replyHashes: string[]): LedgerEntry[] {
    const { last } = this.#identified.call;
    // A reply that lengthens a trailing assistant turn changes its hash, and the turn's reminder must stay with it.
    const reminder = this.#new ?? this.#old.find(({ step }) => step === last);
    if (!reminder) return [];
    const { reviewId, text, placement, isPutBack } = reminder;
    const historyHash = isPutBack ? last.before : null;
    return (isPutBack ? replyHashes : [null]).flatMap((replyHash) => {
      this.#core.reminders.deliver(run, reminder, { stepId, placement, historyHash, replyHash });
      return replyHash ? [{ replyHash, reviewId, runId: run.id, text, placement }] : [];
    });
  }

  /** Call it once the provider has accepted the call, which shows that a withdrawn reminder caused its error. */
  expireWithdrawn(run: ActiveRun): void {
    if (this.#withdrawn) this.#core.reminders.refused(run, this.#withdrawn.reviewId);
  }

  async #mayHaveCarriedReminder(): Promise<boolean> {
    const { run, call } = this.#identified;
    if (!run) return false;
    const stepIds = call.steps.slice(0, -1).map(({ before }) => stepIdOf(run.id, before));
    return (
      (await this.#core.tables.ask((sql) => mayHaveCarriedReminder(sql, run.id, stepIds)))?.value ?? true
    );
  }
}

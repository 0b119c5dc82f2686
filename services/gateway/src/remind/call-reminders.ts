import type { StepObserved } from "@onbook/schemas";
import { copiesOf, type LedgerEntry, mayHaveCarriedReminder } from "@onbook/store";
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

const SEPARATOR = "\n\n";

/** The remind stage: the reminders of one proxied call, those that are put back and the new one. */
export class CallReminders {
  /** Whether the agent is retrying a step that was redone. It gets the same objection, and no second check. */
  isRetryOfRedo = false;
  readonly #core: Core;
  readonly #identified: IdentifiedCall;
  readonly #old: PlacedReminder[];
  #new: PlacedReminder | null = null;
  #objection: PlacedReminder | null = null;
  /** An objection to the previous step's reply, which could not be redone. */
  #deferred: PlacedReminder | null = null;
  #withdrawn: Reminder[] = [];
  /** Whether an old reminder may be missing, so that signatures of thinking may not match. */
  #dropThinking: boolean;
  #hasCountedDrop = false;
  /** Whether reminders take the form for a server with a strict order of roles. */
  isStrictOrder = false;

  constructor(core: Core, identified: IdentifiedCall) {
    const { call, run, history, hasLedger } = identified;
    this.#core = core;
    this.#identified = identified;
    // A forgotten run's reminders are gone, so the thinking that was signed over them must go too.
    const isForgotten = identified.kind === "forgotten";
    this.#old = (isForgotten ? [] : history.putBacks(run?.id ?? null, call)).map((entry) => ({
      isPutBack: true,
      ...entry,
    }));
    this.#dropThinking = isForgotten || !hasLedger || (history.sentWithoutLedger && this.#old.length > 0);
  }

  get model(): string {
    return this.#identified.call.model ?? "";
  }

  get hasNew(): boolean {
    return this.#fresh.length > 0;
  }

  /** Whether the provider accepts a reminder at the end of this call. */
  get hasPlace(): boolean {
    const { call } = this.#identified;
    return !call.last.action && call.adapter.acceptsReminder?.(call) !== false;
  }

  /** Waits for the step's verdict if `--wait` says so, and claims the run's pending reminder for this call. */
  async claimNew(step: StepObserved, signal: AbortSignal): Promise<void> {
    const { call, run, mode } = this.#identified;
    const { reminders } = this.#core;
    if (run && call.last.action && call.adapter.acceptsReminderBeforeReply)
      await this.#claimObjection(run, step.stepId);
    if (!run || !this.hasPlace) return;
    // A history that the provider keeps, or that the client trims or rewrites, says less than the gateway has seen.
    const hasSeenThem =
      run.lastAction?.stepId === step.previousStepId &&
      run.recentActions.length >= Math.min(call.replies.length, RECENT_ACTIONS);
    const recentActions = (): string[] =>
      call.isDelta || hasSeenThem
        ? run.recentActions
        : call.replies.slice(-RECENT_ACTIONS).map(({ action }) => actionHash(action));
    if (mode === "on" && this.#core.holds(step, recentActions))
      await reminders.wait(run, step.stepId, signal);
    if (signal.aborted) return;
    const reminder = await reminders.claim(run, step.stepId, mode, (earlier) => {
      const index = call.steps.findLastIndex(({ before }) => stepIdOf(run.id, before) === earlier);
      return index < 0 ? 0 : call.steps.length - 1 - index;
    });
    if (reminder) this.#new = this.#place(reminder);
    await this.#claimObjection(run, step.stepId);
  }

  /** Adds an objection for a redo. Returns null, or the reason for which it may not be used. */
  async addObjection(run: ActiveRun, stepId: string, objection: Reminder): Promise<string | null> {
    const claim = await this.#core.reminders.claimInLedger(run, objection.reviewId, stepId, null);
    if (claim !== "claimed") return claim;
    // A step has one objection in the ledger, so one from the step before joins it.
    const text = [this.#deferred?.text ?? [], objection.text].flat().join(SEPARATOR);
    this.#objection = this.#place({ ...objection, text });
    return null;
  }

  withdrawObjection(): void {
    this.#objection = null;
  }

  /** Takes the new reminder out again, after the provider refused the call with it. */
  withdrawNew(): void {
    this.#withdrawn = this.#fresh;
    this.#new = this.#deferred = this.#objection = null;
  }

  /** Null if the request goes as it came, which it also does after a fault of the gateway's own. */
  rewrite(): Rewrite | null {
    const { call, history } = this.#identified;
    const inserts = onePerStep([...this.#old, ...this.#fresh]);
    if (inserts.length === 0 && !this.#dropThinking) return null;
    try {
      const form = (this.isStrictOrder && call.adapter.strictOrder) || call.adapter;
      const { edits, headers, dropsThinking } = form.rewrite(call, inserts, this.#dropThinking);
      if (dropsThinking && !this.#hasCountedDrop) {
        this.#core.metrics.thinkingDrops.inc();
        this.#hasCountedDrop = history.sentWithoutLedger = true;
      }
      return edits.length > 0 ? { body: splice(call.bytes, edits), headers } : null;
    } catch (error) {
      this.#new = this.#deferred = this.#objection = null;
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
    const carried = [...this.#old.filter(({ step }) => step === last), ...this.#fresh];
    if (this.#objection && this.#deferred)
      this.#core.reminders.publishExpiry(run.id, this.#deferred.reviewId, "superseded");
    return carried.flatMap(({ reviewId, text, placement, isPutBack }) => {
      const historyHash = isPutBack ? last.before : null;
      return (isPutBack && replyHashes.length > 0 ? replyHashes : [null]).flatMap((replyHash) => {
        this.#core.reminders.deliver(run, { reviewId, text }, { stepId, placement, historyHash, replyHash });
        return replyHash ? [{ replyHash, reviewId, runId: run.id, text, placement }] : [];
      });
    });
  }

  /** Call it once the provider has accepted the call, which shows that a withdrawn reminder caused its error. */
  expireWithdrawn(run: ActiveRun): void {
    for (const { reviewId } of this.#withdrawn) this.#core.reminders.refused(run, reviewId);
  }

  /** The reminders that no earlier call had. */
  get #fresh(): PlacedReminder[] {
    return [this.#new, this.#objection ?? this.#deferred].filter((reminder) => reminder !== null);
  }

  #place({ reviewId, text }: Reminder): PlacedReminder {
    const { call } = this.#identified;
    // A provider that keeps the history keeps the reminder in it too, until it loses both and the client resends.
    const placement = call.isDelta ? "stay" : this.#core.settings.placement;
    const isPutBack = placement === "stay" || Boolean(call.adapter.putsBackOnce?.(call));
    return { reviewId, text, step: call.last, placement, isPutBack };
  }

  async #claimObjection(run: ActiveRun, stepId: string): Promise<void> {
    const { reminders } = this.#core;
    const { mode } = this.#identified;
    const verdicts = reminders.inbox.of(run.id, run.owner);
    const { objection, deferred } = verdicts;
    if (mode === "on" && objection?.stepId === stepId) {
      this.#objection = this.#place(objection);
      this.isRetryOfRedo = true;
    } else if (deferred) {
      const claim =
        mode === "on" ? await reminders.claimInLedger(run, deferred.reviewId, stepId, null) : mode;
      if (claim === "claimed") this.#deferred = this.#place(deferred);
      else reminders.expireDeferred(run.id, verdicts, claim);
    }
  }

  async #mayHaveCarriedReminder(): Promise<boolean> {
    const { run, call } = this.#identified;
    if (!run) return false;
    // The ledger loses a run's reminders, and those that its forks put back, before this gateway may have heard why.
    for (const id of [run.id, copiesOf(run.id)]) if (await this.#core.forgotten.check(id)) return true;
    const stepIds = call.steps.slice(0, -1).map(({ before }) => stepIdOf(run.id, before));
    return (
      (await this.#core.tables.ask((sql) => mayHaveCarriedReminder(sql, run.id, stepIds)))?.value ?? true
    );
  }
}

/** Joins a step's reminder and objection, since some providers refuse two added messages in a row. */
function onePerStep(reminders: readonly Insert[]): Insert[] {
  const joined = new Map<Insert["step"], Insert>();
  for (const { step, text, placement } of reminders) {
    const earlier = joined.get(step);
    joined.set(step, { step, placement, text: earlier ? earlier.text + SEPARATOR + text : text });
  }
  return [...joined.values()];
}

import type { Lease } from "@onbook/log";
import { type CheckCompleted, LIVE, type OnbookEvent, type ReviewCompleted } from "@onbook/schemas";
import { childController, messageOf, sleep, teamOfOwner } from "@onbook/service";
import type { BankId } from "@onbook/store";
import type { Backlog } from "./backlog.ts";
import type { CoachContext } from "./context.ts";
import { waiting } from "./digesting.ts";
import { costOf, unreviewed } from "./land.ts";
import { OVERLOADED, unchecked } from "./land-check.ts";
import type { Loader } from "./loader.ts";
import type { Marks, Outbox } from "./outbox.ts";
import { decide } from "./schedule.ts";
import { shrinkHistory } from "./shrinking.ts";
import { initialState, type RunState } from "./state.ts";
import type { Effect, RunEvent } from "./transition.ts";

const SHRINK_AFTER_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What the runs of one partition share. */
export interface PartitionContext extends CoachContext {
  lease: Lease;
  backlog: Backlog;
  loader: Loader;
  outbox: Outbox;
  onTransition(driver: RunDriver): void;
}

/**
 * Carries out the effects of one run's state machine. The state runs ahead of the commits, which is safe because they
 * land in order, and a failed one ends the lease, after which no event is taken.
 */
export class RunDriver {
  state: RunState;
  /** Resolves to the end of this run's output so far. */
  written: Promise<Marks> = Promise.resolve({});
  readonly #context: PartitionContext;

  constructor(id: BankId, context: PartitionContext) {
    this.state = initialState(id);
    this.#context = context;
  }

  /** Resolves once the event's own effects are done. It rejects only on a bug, which must not pass unseen. */
  async dispatch(event: RunEvent): Promise<void> {
    const { lease, agentFor, now, onTransition } = this.#context;
    if (lease.signal.aborted) return;
    const { state, effects } = decide(this.state, event, { now: now(), agentFor });
    this.state = state;
    const running = effects.map(async (effect) => {
      const result = await this.#perform(effect);
      if (result) void this.dispatch(result);
    });
    onTransition(this);
    await Promise.all(running).catch((error) => lease.signal.aborted || Promise.reject(error));
  }

  async #perform(effect: Effect): Promise<RunEvent | undefined> {
    const { lease, loader, outbox, slots, settings, agentFor, spending, backlog } = this.#context;
    switch (effect.type) {
      case "readRun": {
        const marks = { ...(await this.written), "agent.steps": effect.through };
        return { type: "runRead", ...(await loader.readRun(this.state, effect.covered, marks)) };
      }
      case "readFork": {
        const bank = await loader.readForkedBank(effect.from, this.state.generation, effect.owner);
        return { type: "forkRead", from: effect.from, bank };
      }
      case "requestSlot": {
        const use = this.#unlessStopping(() => this.dispatch({ type: "slotGranted" }));
        if (effect.backlog) await slots.backlog(use);
        else if (!(await slots.live(settings.maxQueueTime, use))) return { type: "slotRefused" };
        return;
      }
      case "review": {
        const began = performance.now();
        const review = await agentFor(this.state.window.settings)
          .review(effect.view, lease.signal)
          .catch((error) => unreviewed("failed", messageOf(error), "other"));
        return { type: "reviewed", review, latencyMs: Math.round(performance.now() - began) };
      }
      case "check": {
        const { job } = effect;
        const use = (): Promise<void> => this.#check(effect);
        if (job.offset === null) await slots.backlog(this.#unlessStopping(use));
        else if (!(await slots.check(use))) return { type: "checked", job, check: OVERLOADED, latencyMs: 0 };
        return;
      }
      case "digest":
        if (!this.#context.stopping.aborted && (await slots.spare(() => this.#digest(effect)))) return;
        return { type: "digested", result: waiting("the coach is busy", "overloaded"), latencyMs: 0 };
      case "postpone":
        // No record will ever hold what the attempt cost, so only this coach counts it.
        spending.charge(lease.partition, this.#team, costOf(effect.attempt));
        return void backlog.postpone(this.state, effect.cause, this.#team);
      case "shrinkLater":
        await sleep(SHRINK_AFTER_MS, lease.signal);
        // This is no event: the run may have left memory meanwhile, and must not be filed again.
        this.state = shrinkHistory(this.state, { now: this.#context.now(), agentFor });
        return;
      case "write":
        return void this.#write(effect.events);
      case "release":
        return void outbox.release(effect.offsets);
    }
  }

  /** Work that is left undone keeps its place in the log, so the partition's next holder does it. */
  #unlessStopping(work: () => Promise<void>): () => Promise<void> {
    return async () => {
      if (!this.#context.stopping.aborted) await work();
    };
  }

  /** The model call ends at the deadline, when the gateway releases the reply. */
  async #check({ job, view, proposal, deadline }: Effect & { type: "check" }): Promise<void> {
    const { lease, agentFor, now } = this.#context;
    const began = performance.now();
    const stop = childController(lease.signal);
    const timer =
      deadline === null
        ? undefined
        : setTimeout(() => stop.abort(), Math.min(deadline - now(), LONGEST_TIMER_MS));
    const check = await agentFor(this.state.window.settings)
      .check(view, proposal, stop.signal)
      .catch((error) => unchecked("failed", messageOf(error), "other"));
    const cutOff = stop.signal.aborted && check.outcome === "failed";
    clearTimeout(timer);
    // This takes its listener off the lease's signal.
    stop.abort();
    const result = cutOff ? { ...check, reason: "no answer before the reply was released" } : check;
    void this.dispatch({
      type: "checked",
      job,
      check: result,
      latencyMs: Math.round(performance.now() - began),
    });
  }

  async #digest({ plan, ...of }: Effect & { type: "digest" }): Promise<void> {
    const { lease, agentFor, logger } = this.#context;
    const began = performance.now();
    const result = await agentFor(this.state.window.settings)
      .digest(of, plan, lease.signal)
      .catch((error) => waiting(messageOf(error), "other"));
    if ("waitsFor" in result) logger.debug(`A digest waits: ${result.waitsFor.reason}`);
    void this.dispatch({ type: "digested", result, latencyMs: Math.round(performance.now() - began) });
  }

  get #team(): string | null {
    return teamOfOwner(this.state.window.run.owner);
  }

  #write(events: OnbookEvent[]): void {
    const { lease, outbox, spending, count, backlog } = this.#context;
    this.written = outbox.write(events);
    const record = events.find((event) => "calls" in event);
    if (!record) return;
    spending.charge(lease.partition, record.team, costOf(record), this.written);
    if (record.type !== "ReviewCompleted" && record.type !== "CheckCompleted")
      return void this.written.then(
        () => count(record, true),
        () => {},
      );
    // Only live work has an answer for a gateway after its record.
    const isBacklog = events.at(-1) === record;
    if (isBacklog) backlog.progressed(this.state);
    this.written.then(
      () => count(record, isBacklog),
      () => {},
    );
    this.#exportSpan(record);
  }

  /** A step that triggered nothing had no review, and a replay is no part of the agent's trace. */
  #exportSpan(record: ReviewCompleted | CheckCompleted): void {
    const { spans } = this.#context;
    const isReview = record.type === "ReviewCompleted";
    if (!spans || record.generation !== LIVE || (isReview && record.trigger === "none")) return;
    const step = this.state.window.steps.findLast(
      ({ number }) => number === (isReview ? record.lastStep : record.step),
    );
    this.written.then(
      () => spans.add(record, step?.traceparent ?? null),
      () => {},
    );
  }
}

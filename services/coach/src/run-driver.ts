import type { Lease } from "@onbook/log";
import type { OnbookEvent } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import { type BankId, tokensSpent } from "@onbook/store";
import type { CoachContext } from "./context.ts";
import { unreviewed } from "./land.ts";
import type { Loader } from "./loader.ts";
import type { Marks, Outbox } from "./outbox.ts";
import { decide } from "./schedule.ts";
import { initialState, type RunState } from "./state.ts";
import type { Effect, RunEvent } from "./transition.ts";

/** What the runs of one partition share. */
export interface PartitionContext extends CoachContext {
  lease: Lease;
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
    const { lease, loader, outbox, slots, settings, stopping, agentFor } = this.#context;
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
        const use = async (): Promise<void> =>
          void (stopping.aborted || (await this.dispatch({ type: "slotGranted" })));
        if (effect.backlog) return void (await slots.backlog(use));
        return (await slots.live(settings.maxQueueTime, use)) ? undefined : { type: "slotRefused" };
      }
      case "review": {
        const began = performance.now();
        const review = await agentFor(this.state.window.settings)
          .review(effect.view, lease.signal)
          .catch((error) => unreviewed("failed", messageOf(error), "other"));
        return { type: "reviewed", review, latencyMs: Math.round(performance.now() - began) };
      }
      case "write":
        return void this.#write(effect.events);
      case "release":
        return void outbox.release(effect.offsets);
    }
  }

  #write(events: OnbookEvent[]): void {
    const { lease, outbox, spending, count } = this.#context;
    this.written = outbox.write(events);
    const review = events.find((event) => event.type === "ReviewCompleted");
    if (!review) return;
    spending.charge(
      lease.partition,
      { tokens: tokensSpent(review.calls), usd: review.costUsd ?? 0 },
      this.written,
    );
    const backlog = !events.some((event) => event.type === "VerdictIssued");
    this.written.then(
      () => count(review, backlog),
      () => {},
    );
  }
}

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Lease } from "@onbook/log";
import type { MemoryAgent, Review } from "@onbook/memory";
import { messageOf } from "@onbook/service";
import { type BankId, tokensSpent } from "@onbook/store";
import type { Desk } from "./desk.ts";
import { type Landing, landCommand, landFork, landReview, unreviewed } from "./land.ts";
import type { Hold, Outbox } from "./outbox.ts";
import type { Source } from "./source.ts";
import {
  behind,
  informed,
  nextWork,
  opened,
  runOf,
  type State,
  viewOf,
  viewWith,
  type Work,
  wanted,
} from "./state.ts";

export interface Bench {
  desk: Desk;
  lease: Lease;
  source: Source;
  outbox: Outbox;
}

/** A live run that is further behind its reviews than this has its oldest steps skipped. */
const MOST_BEHIND = 1024;

/**
 * The one writer of a run's bank in a generation. Records of the log only wake it: what they say, it reads from the
 * tables, where the projector has numbered the steps and dropped repeats. Its state runs ahead of its commits, which
 * is safe because they land in order, and a failed one ends the lease and so the session.
 */
export class Session {
  #state: State | undefined;
  /** Records that arrived since the last read of the tables, and those that it took in. */
  #unread: Hold[] = [];
  #taken: Hold[] = [];

  constructor(
    readonly id: BankId,
    private readonly bench: Bench,
  ) {}

  get hasUnread(): boolean {
    return this.#unread.length > 0;
  }

  /** False once the run has ended or is forgotten, and for a backlog that is done. */
  get expectsMore(): boolean {
    const news = this.#state?.news;
    return !!news && !news.ended && news.observed > news.target && news.settings === null;
  }

  notify(hold: Hold): void {
    this.#unread.push(hold);
  }

  /** Works until no step is left without a verdict. Rejects when the lease is lost or the coach stops. */
  async drain(): Promise<void> {
    const { outbox } = this.bench;
    for (let first = true; ; first = false) {
      const state = this.#state;
      if (first || this.hasUnread || (state && behind(state) > 0 && state.ahead.length === 0))
        await this.#read();
      const work = this.#state && nextWork(this.#state);
      if (!work || work.backlog) outbox.free(this.#taken.splice(0));
      if (work) await this.#cover(work);
      else if (!this.hasUnread) return;
    }
  }

  get #current(): State {
    return this.#state as State;
  }

  async #read(): Promise<void> {
    const { source, outbox, desk } = this.bench;
    // A backlog that needs no model would otherwise outrun the log, and fill the outbox.
    if (this.#state && behind(this.#state) > 0) await outbox.settled();
    const state = this.#state ?? opened(this.id, await source.reviewed(this.id));
    const arrived = this.#unread.splice(0);
    this.#taken = this.#taken.concat(arrived);
    const known = state.news?.projected ?? 0;
    const mark = Math.max(known, (arrived.at(-1)?.offset ?? -1) + 1);
    const news = await source.news(this.id, wanted(state), mark, mark === known);
    this.#state = news ? informed(state, news) : undefined;
    if (!news) return;

    if (news.forkedFrom && !state.news?.forkedFrom && state.sequence === 0) {
      const bank = await source.forkedBank(news.forkedFrom, this.id.generation, news.owner);
      if (bank) this.#write(landFork(this.#current, news.forkedFrom.runId, bank, desk.now()));
    }
    for (const command of news.commands) this.#write(landCommand(this.#current, command, desk.now()));
  }

  #write({ events, state }: Landing, frees: Hold[] = []): ReturnType<Outbox["write"]> {
    this.#state = state;
    return this.bench.outbox.write(events, frees);
  }

  async #cover(work: Work): Promise<void> {
    const { desk, lease } = this.bench;
    lease.signal.throwIfAborted();
    desk.stopping.throwIfAborted();
    if (work.backlog) await nextTurn();
    try {
      const agent = desk.agentFor(this.#current.news?.settings ?? null);
      const plan = agent.plan(viewOf(this.#current, work));
      if ("skip" in plan)
        return this.#land(agent, work, "none", unreviewed("skipped", plan.skip, plan.reasonCode));

      const review = (): Promise<true> => this.#review(agent, work, plan.trigger);
      const reviewed = work.backlog
        ? await desk.slots.backlog(review)
        : behind(this.#current) <= MOST_BEHIND && (await desk.slots.live(desk.settings.maxQueueTime, review));
      if (!reviewed)
        this.#land(agent, work, plan.trigger, unreviewed("skipped", "the coach is overloaded", "overloaded"));
    } catch (error) {
      if (lease.signal.aborted || desk.stopping.aborted) throw error;
      const uncovered = this.#state && nextWork(this.#state);
      if (uncovered) this.#land(null, uncovered, "error", unreviewed("failed", messageOf(error)));
    }
  }

  async #review(agent: MemoryAgent, planned: Work, trigger: string): Promise<true> {
    const { desk, lease } = this.bench;
    lease.signal.throwIfAborted();
    desk.stopping.throwIfAborted();
    // Steps that came while this waited for its slot join the review.
    if (!planned.backlog && this.hasUnread) await this.#read();
    const work = this.#state && nextWork(this.#state);
    if (!work) return true;

    const began = performance.now();
    const review = await agent.review(viewOf(this.#current, work), lease.signal);
    this.#land(agent, work, trigger, review, Math.round(performance.now() - began));
    return true;
  }

  #land(agent: MemoryAgent | null, work: Work, trigger: string, review: Review, latencyMs = 0): void {
    const { desk, lease } = this.bench;
    const cost = { tokens: tokensSpent(review.calls), usd: review.costUsd ?? 0 };
    const settle = desk.spending.charge(lease.partition, cost);
    const settings = agent?.settingsFor(runOf(this.#current)) ?? {};
    const { events, state } = landReview(
      this.#current,
      work,
      { review, trigger, settings, latencyMs },
      desk.now(),
    );
    const history = agent?.shrink(viewWith(state, [], work.backlog)) ?? state.history;

    const last = behind(state) === 0 ? Number.POSITIVE_INFINITY : (work.steps.at(-1)?.offset ?? 0);
    const held = this.#taken.findIndex((hold) => hold.offset > last);
    const frees = this.#taken.splice(0, held === -1 ? this.#taken.length : held);
    const commit = this.#write({ events, state: { ...state, history } }, frees);
    settle(commit);
    const record = events.find((event) => event.type === "ReviewCompleted");
    commit.then(
      () => record && desk.count(record, work.backlog),
      () => {},
    );
  }
}

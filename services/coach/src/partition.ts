import type { Batch, Lease } from "@onbook/log";
import { LIVE } from "@onbook/schemas";
import { messageOf, repeat } from "@onbook/service";
import type { BacklogWait, BankId, StepsRecord } from "@onbook/store";
import { LRUCache } from "lru-cache";
import { Backlog } from "./backlog.ts";
import type { CoachContext } from "./context.ts";
import { Loader } from "./loader.ts";
import { Outbox } from "./outbox.ts";
import { type PartitionContext, RunDriver } from "./run-driver.ts";
import { holdsOffset, statusOf } from "./schedule.ts";
import { keyOf } from "./state.ts";
import { receivedThrough } from "./window.ts";

/** Quiet runs kept in memory for one partition, however recently they were active. */
const MOST_RESTING = 5000;
/** Reading pauses when this many runs beyond the slots are waiting, or this many records. */
const MOST_WAITING = 1000;
const MOST_HOLDS = 50_000;
const TICK_MS = 100;
/** Even with no sign of a backlog, one is looked for this often, and the offset is committed. */
const QUIET_TICKS = 10;

/** The runs of one leased partition. Each has a state machine of its own, so none waits for another. */
export class Partition {
  readonly #context: PartitionContext;
  readonly #busy = new Map<string, RunDriver>();
  readonly #resting: LRUCache<string, RunDriver>;
  #paused = false;
  #ticks = 0;
  /** The backlog is looked for at every tick until this one. */
  #eagerUntil = QUIET_TICKS;

  constructor(coach: CoachContext, lease: Lease) {
    const [loader, outbox] = [new Loader(coach, lease), new Outbox(lease)];
    const backlog = new Backlog(coach, lease.partition);
    this.#context = {
      ...coach,
      lease,
      loader,
      outbox,
      backlog,
      onTransition: (driver) => this.#file(driver),
    };
    this.#resting = new LRUCache({
      max: MOST_RESTING,
      ttl: Math.max(1, coach.settings.unloadAfter),
      dispose: (driver, _key, reason) => reason !== "delete" && this.#unload(driver),
    });
    const ticker = repeat(
      TICK_MS,
      () => this.#tick(),
      (error) => lease.signal.aborted || coach.logger.warn(`Cannot look for a backlog: ${messageOf(error)}`),
    );
    lease.signal.addEventListener("abort", () => void ticker.stop());
  }

  get context(): PartitionContext {
    return this.#context;
  }

  get loaded(): number {
    return this.#busy.size + this.#resting.size;
  }

  get backlogWaits(): BacklogWait[] {
    return this.#context.backlog.waits;
  }

  receive({ records, next }: Batch<"agent.steps">): void {
    this.#context.outbox.advance(
      next,
      records.filter(holdsOffset).map((record) => record.offset),
    );
    const byRun = new Map<string, StepsRecord[]>();
    for (const record of records) {
      const { event } = record;
      if (event.type === "ReplayRequested" || (event.type === "StepObserved" && event.imported)) {
        this.#eagerUntil = this.#ticks + QUIET_TICKS;
      }
      if (!byRun.get(event.runId)?.push(record)) byRun.set(event.runId, [record]);
    }
    for (const [runId, own] of byRun) {
      void this.#driverOf({ runId, generation: LIVE }).dispatch({ type: "received", records: own });
    }
  }

  /** Commits what is written so far, and the offset. */
  async flush(): Promise<void> {
    await this.#context.outbox.write([]);
  }

  #driverOf(id: BankId): RunDriver {
    return this.#busy.get(keyOf(id)) ?? this.#resting.get(keyOf(id)) ?? new RunDriver(id, this.#context);
  }

  /** Puts a run where its new state says that it belongs. */
  #file(driver: RunDriver): void {
    const [key, status] = [keyOf(driver.state), statusOf(driver.state)];
    this.#resting.delete(key);
    if (status === "busy") this.#busy.set(key, driver);
    else {
      this.#busy.delete(key);
      if (this.#context.backlog.leave(driver.state)) this.#eagerUntil = this.#ticks + QUIET_TICKS;
      if (status === "resting") this.#resting.set(key, driver);
      else this.#unload(driver);
    }
    this.#applyBackPressure();
  }

  #unload({ state, written }: RunDriver): void {
    this.#context.loader.unload(state.runId, receivedThrough(state.window), written);
  }

  #applyBackPressure(): void {
    const { slots, lease, outbox } = this.#context;
    const load = Math.max(this.#busy.size / (slots.limit + MOST_WAITING), outbox.holds / MOST_HOLDS);
    if (this.#paused ? load > 0.9 : load < 1) return;
    this.#paused = !this.#paused;
    if (this.#paused) lease.pause();
    else lease.resume();
  }

  async #tick(): Promise<void> {
    const { stopping, loader, outbox, backlog, lessons } = this.#context;
    if (stopping.aborted) return;
    const quiet = ++this.#ticks % QUIET_TICKS === 0;
    if (quiet) {
      this.#resting.purgeStale();
      void outbox.write([]);
    }
    if (!quiet && this.#ticks > this.#eagerUntil) return;
    const found = await loader.retrying(() => backlog.next());
    // A lesson that was written just before an import or a replay must count for it.
    if (found.length > 0) await lessons.caughtUp();
    for (const id of found) void this.#driverOf(id).dispatch({ type: "backlogFound" });
  }
}

import { EventEmitter } from "node:events";
import type { Log, Subscription } from "@onbook/log";
import { failurePatterns } from "@onbook/memory/failure";
import { type Mode, makeEvent, type ReminderDelivered, type StepObserved } from "@onbook/schemas";
import {
  CONTESTED,
  type Context,
  childController,
  keepTrying,
  messageOf,
  repeat,
  teamOfOwner,
} from "@onbook/service";
import { findIdleRuns, readStoredRuns, reportGateway, type Sql } from "@onbook/store";
import { Checks } from "../check/checks.ts";
import { Lessons } from "../lessons/lessons.ts";
import { Workers } from "../load/workers.ts";
import { createMetrics, type Metrics } from "../metrics.ts";
import { UnreadableCalls } from "../read/unreadable.ts";
import { Outbox } from "../record/outbox.ts";
import { Publisher } from "../record/publisher.ts";
import { showsTrouble } from "../remind/cue.ts";
import { Reminders } from "../remind/reminders.ts";
import type { Settings } from "../settings.ts";
import { Spending } from "../spending/spending.ts";
import { ForgottenRuns } from "./forgotten.ts";
import { locateRun } from "./locate.ts";
import { Modes } from "./modes.ts";
import { type ActiveRun, Runs } from "./runs.ts";
import { Tables } from "./tables.ts";
import { Teams } from "./teams.ts";

/** Either may stay pending through an outage. */
export interface Connections {
  log: Promise<Log>;
  database: Promise<Sql>;
}

const REPORT_MS = 3000;
/** A run that comes back after this long costs one lookup. */
const MAX_IDLE_IN_MEMORY_MS = 10 * 60_000;

/** Everything about runs and reminders that does not depend on how steps arrive: by proxy, hook or API. */
export class Core {
  readonly metrics: Metrics;
  readonly unreadable: UnreadableCalls;
  readonly tables: Tables;
  readonly teams: Teams;
  readonly runs: Runs;
  readonly workers: Workers;
  readonly forgotten: ForgottenRuns;
  readonly reminders: Reminders;
  readonly spending: Spending;
  readonly lessons: Lessons;
  readonly checks = new Checks(this);
  /** Aborted when the gateway begins to stop. */
  readonly draining: AbortSignal;
  /** Deliveries by any gateway, as the log reports them. */
  readonly events = new EventEmitter<{ delivered: [ReminderDelivered] }>();
  readonly #stopping = childController();
  readonly #outbox: Outbox;
  readonly #modes: Modes;
  #subscription: Subscription | null = null;
  #name: string | null = null;
  #reportedDrops = 0;
  /** Runs that were ended as idle, until the tables show it. */
  #ending = new Set<string>();

  constructor(
    readonly settings: Settings,
    connections: Connections,
    readonly context: Context,
  ) {
    this.draining = this.#stopping.signal;
    this.metrics = createMetrics(context.metrics);
    this.tables = new Tables(connections.database, settings.ledgerDeadline, this.metrics, context);
    this.unreadable = new UnreadableCalls(this.metrics, this.tables);
    this.forgotten = new ForgottenRuns(this, () => this.#removeForgotten());
    this.#modes = new Modes(this, connections.log);
    // Steps leave only once verdicts are being read, or the first could be missed, and once it is known what is off.
    const log = connections.log.then(async (opened) => {
      await Promise.all([this.#subscribe(opened), this.#modes.known, this.dropForgotten()]);
      return opened;
    });
    for (const opening of [log, connections.database]) opening.catch(() => {});
    this.#outbox = new Outbox(
      settings,
      log,
      this.metrics,
      context,
      (event) => !this.#modes.isRecordedInError(event),
      (runId) => this.forgotten.has(runId),
    );
    this.teams = new Teams(this, (event) => this.#outbox.send(event));
    this.workers = new Workers(settings);
    this.runs = new Runs(
      new Publisher(this.#outbox, this.workers, this.teams.secrets, settings),
      failurePatterns(settings),
      context.now,
    );
    this.spending = new Spending(this, connections.log, (event) => this.#outbox.send(event));
    this.runs.events.on("charged", (...call) => this.spending.charge(...call));
    this.lessons = new Lessons(this, connections.log);
    this.reminders = new Reminders(this, this.#outbox);
    this.metrics.gauge("active_runs", "Runs held in memory.", () => this.runs.size);

    this.every(REPORT_MS, () => this.#report());
    this.every(REPORT_MS, () => this.unreadable.flush());
    this.every(Math.min(settings.idleTime / 2, 10_000), () => this.#sweep());
  }

  /** Repeats background work until the gateway begins to stop. */
  every(pauseMs: number, work: () => unknown): void {
    const onError = (error: unknown): void =>
      this.context.logger.error(`Background work failed (${messageOf(error)}).`);
    const loop = repeat(pauseMs, async () => void (await work()), onError);
    this.draining.addEventListener("abort", () => void loop.stop());
  }

  /** Reports a fault of the gateway's own, after which the call goes on as it came. */
  reportUnobserved(error: unknown): null {
    this.metrics.unparsed.inc({ side: "request" });
    this.context.logger.error(`A call went through unobserved (${messageOf(error)}).`);
    return null;
  }

  mode(labels: Record<string, string>, owner: string | null): Promise<Mode> {
    return this.#modes.of(labels, owner);
  }

  /**
   * The run that a caller means by an id, which need not exist yet. Null if it belongs to another caller.
   * For a team, the run's id and owner may differ from these: see `locate`.
   */
  async open(id: string, owner: string | null): Promise<ActiveRun | null> {
    if (teamOfOwner(owner) === null) return this.openExactly(id, owner);
    const openOwn = (): Promise<ActiveRun | null> =>
      this.locate(id, owner).then((place) => this.openExactly(place.id, place.owner));
    // Another team may take the id while it is being looked up.
    return (await openOwn()) ?? openOwn();
  }

  /** Like `open`, for an id and an owner that a run is known to have. */
  openExactly(id: string, owner: string | null): Promise<ActiveRun | null> {
    return this.#load(id, owner, true);
  }

  locate(id: string, owner: string | null): Promise<Pick<ActiveRun, "id" | "owner">> {
    return locateRun(this, id, owner);
  }

  /** Like `open`, but also null for a run that is known not to exist. */
  async find(id: string, owner: string | null): Promise<ActiveRun | null> {
    const place = await this.locate(id, owner);
    return this.#load(place.id, place.owner, false);
  }

  /** Whether `--wait` holds this step for its verdict. */
  holds(
    { observation, compaction }: Pick<StepObserved, "observation" | "compaction">,
    recentActions: () => readonly string[],
  ): boolean {
    const { wait } = this.settings;
    return (
      wait === "always" || (wait === "cue" && (compaction || showsTrouble(observation, recentActions())))
    );
  }

  end({ id, owner }: Pick<ActiveRun, "id" | "owner">, reason: string): void {
    const verdicts = this.reminders.inbox.of(id, owner);
    this.reminders.expire(id, verdicts, "ended");
    this.reminders.expireDeferred(id, verdicts, "ended");
    this.#outbox.send(makeEvent("RunEnded", { runId: id, at: this.context.now(), reason }));
    this.runs.remove(id);
  }

  /** Learns which runs have been forgotten, and drops what it holds of them. False if the tables did not answer. */
  dropForgotten(): Promise<boolean> {
    return this.forgotten.poll();
  }

  /** Gives the gateway its row in the `gateways` table. */
  announce(name: string): void {
    this.#name = name;
    void this.#report();
  }

  /** Lets go of held calls and ends the background work. */
  drain(): void {
    this.#stopping.abort();
  }

  async stop(): Promise<void> {
    this.drain();
    await this.#outbox.stop();
    await Promise.all([
      this.#report(),
      this.#subscription?.stop(),
      this.#modes.stop(),
      this.lessons.stop(),
      this.spending.close(),
    ]);
    this.tables.stop();
  }

  #removeForgotten(): void {
    const isForgotten = (runId: string): boolean => this.forgotten.has(runId);
    this.runs.removeWhere(isForgotten);
    this.#outbox.spool.remove(isForgotten);
  }

  async #load(id: string, owner: string | null, create: boolean): Promise<ActiveRun | null> {
    if (!this.runs.get(id)) {
      const answer = await this.tables.askTogether(readStoredRuns, id);
      const stored = answer?.value.get(id);
      // Its caller must not fail, so a forgotten run opens like any other. The outbox drops its events.
      if (answer && !stored && (await this.forgotten.check(id)))
        return this.runs.get(id) ?? this.runs.add(id, owner);
      if (stored && stored.owner !== owner) return null;
      if (stored) this.reminders.inbox.restore(id, stored);
      // The tables trail the log, so a run that has just begun at another gateway may be known by its verdicts alone.
      const heard = this.reminders.inbox.ownersOf(id);
      if (!stored && heard.length > 0 && !heard.includes(owner)) return null;
      if (!create && answer && !stored && heard.length === 0) return null;
    }
    const run = this.runs.get(id) ?? this.runs.add(id, owner);
    if (run.owner !== owner) return null;
    run.seenAt = this.context.now();
    return run;
  }

  async #subscribe(log: Log): Promise<void> {
    await keepTrying(this.context.logger, "Cannot read verdicts", this.draining, async () => {
      this.#subscription = await log.consume({
        topics: ["agent.reminders", "agent.deliveries"],
        from: "latest",
        onBatch: ({ records }) => {
          for (const { event } of records) {
            if (event.type === "CheckAnswered") this.checks.receive(event);
            // Each team goes on in a run of its own from its next call.
            if (event.type === "VerdictIssued" && event.owner === CONTESTED) this.runs.remove(event.runId);
            this.reminders.inbox.receive(event);
            if (event.type === "ReminderDelivered") this.events.emit("delivered", event);
          }
        },
      });
      if (this.draining.aborted) await this.#subscription.stop();
    });
  }

  async #report(): Promise<void> {
    const [id, outbox] = [this.#name, this.#outbox];
    if (!id) return;
    const newlyDropped = outbox.dropped - this.#reportedDrops;
    const { count: spoolEvents, bytes: spoolBytes } = outbox.spool;
    const faults = { lessonsFault: this.lessons.fault, diskFault: outbox.spool.diskFault() };
    const health = { id, spoolEvents, spoolBytes, newlyDropped, ...faults };
    this.#reportedDrops += newlyDropped;
    if (!(await this.tables.ask((sql) => reportGateway(sql, health)))) this.#reportedDrops -= newlyDropped;
  }

  async #sweep(): Promise<void> {
    this.runs.removeIdleSince(this.context.now() - Math.min(this.settings.idleTime, MAX_IDLE_IN_MEMORY_MS));
    this.reminders.inbox.sweep();
    this.#outbox.adopt();
    await this.#endIdleRuns();
  }

  /** The tables know of calls to other gateways, and of runs that were open when a gateway was killed. */
  async #endIdleRuns(): Promise<void> {
    if (this.#outbox.stalled) return;
    const before = this.context.now() - this.settings.idleTime;
    const idle = (await this.tables.ask((sql) => findIdleRuns(sql, before)))?.value;
    if (!idle || this.draining.aborted) return;
    const quiet = idle.filter(({ id }) => !this.runs.get(id));
    for (const run of quiet) if (!this.#ending.has(run.id)) this.end(run, "idle");
    this.#ending = new Set(quiet.map(({ id }) => id));
  }
}

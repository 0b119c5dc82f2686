import { EventEmitter } from "node:events";
import type { Log, Subscription } from "@onbook/log";
import { type Mode, makeEvent, type ReminderDelivered, type StepObserved } from "@onbook/schemas";
import { type Context, messageOf } from "@onbook/service";
import { type Database, findIdleRuns, readModes, readStanding, reportGateway } from "@onbook/store";
import { createMetrics, type Metrics } from "../metrics.ts";
import type { Settings } from "../settings.ts";
import { showsTrouble } from "./cue.ts";
import { modeFor } from "./mode.ts";
import { Outbox } from "./outbox.ts";
import { Reminders } from "./reminders.ts";
import { type Run, Runs } from "./runs.ts";
import { Tables } from "./tables.ts";
import { pause, repeat } from "./time.ts";

/** Either may stay pending through an outage. */
export interface Connections {
  log: Promise<Log>;
  database: Promise<Database>;
}

const MODE_POLL_MS = 1000;
const REPORT_MS = 3000;
/** A run that comes back after this long costs one lookup. */
const MAX_RESIDENCE_MS = 10 * 60_000;

/** Everything about runs and reminders that does not depend on how steps arrive: by proxy, hook or API. */
export class Core {
  readonly metrics: Metrics;
  readonly tables: Tables;
  readonly runs: Runs;
  readonly reminders: Reminders;
  /** Aborted when the gateway begins to stop. */
  readonly draining: AbortSignal;
  /** Deliveries by any gateway, as the log reports them. */
  readonly events = new EventEmitter<{ delivered: [ReminderDelivered] }>();
  private readonly stopping = new AbortController();
  private readonly outbox: Outbox;
  private readonly firstPoll: Promise<void>;
  private switches = new Map<string, Mode>();
  private subscription: Subscription | null = null;
  private name: string | null = null;
  private reportedDrops = 0;
  /** Runs that were ended as idle, until the tables show it. */
  private ending = new Set<string>();

  constructor(
    readonly settings: Settings,
    connections: Connections,
    readonly context: Context,
  ) {
    this.draining = this.stopping.signal;
    this.metrics = createMetrics(context.metrics);
    this.tables = new Tables(connections.database, settings.ledgerDeadline, this.metrics, context);
    // Steps leave only once verdicts are being read, or the first verdicts could be missed.
    const log = connections.log.then((opened) => this.subscribe(opened));
    for (const opening of [log, connections.database]) opening.catch(() => {});
    this.outbox = new Outbox(settings, log, this.metrics, context);
    const secrets = [...settings.token, ...settings.mask.map((source) => new RegExp(source, "g"))];
    this.runs = new Runs(this.outbox, secrets, context.now);
    this.reminders = new Reminders(this, this.outbox);
    this.metrics.gauge("active_runs", "Runs held in memory.", () => this.runs.size);

    this.firstPoll = this.pollModes();
    void repeat(MODE_POLL_MS, this.draining, () => this.pollModes());
    void repeat(REPORT_MS, this.draining, () => this.report());
    void repeat(Math.min(settings.idleTime / 2, 10_000), this.draining, () => this.sweep());
  }

  async mode(labels: Record<string, string>): Promise<Mode> {
    await this.firstPoll;
    return modeFor(this.switches, labels);
  }

  /** The run, which need not exist yet. Null if it belongs to another caller. */
  open(id: string, owner: string | null): Promise<Run | null> {
    return this.load(id, owner, true);
  }

  /** Like `open`, but also null for a run that is known not to exist. */
  find(id: string, owner: string | null): Promise<Run | null> {
    return this.load(id, owner, false);
  }

  /** Whether `--wait` holds this step for its verdict. */
  holds(
    { observation, compaction }: Pick<StepObserved, "observation" | "compaction">,
    deeds: () => readonly string[],
  ): boolean {
    const { wait } = this.settings;
    return wait === "always" || (wait === "cue" && (compaction || showsTrouble(observation, deeds())));
  }

  end({ id, owner }: Pick<Run, "id" | "owner">, reason: string): void {
    this.reminders.expire(id, this.reminders.inbox.of(id, owner), "ended");
    this.outbox.send(makeEvent("RunEnded", { runId: id, at: this.context.now(), reason }));
    this.runs.remove(id);
  }

  /** Gives the gateway its row in the `gateways` table. */
  announce(name: string): void {
    this.name = name;
    void this.report();
  }

  /** Lets go of held calls and ends the background work. */
  drain(): void {
    this.stopping.abort();
  }

  async stop(): Promise<void> {
    this.drain();
    await this.outbox.stop();
    await Promise.all([this.report(), this.subscription?.stop()]);
    this.tables.stop();
  }

  private async load(id: string, owner: string | null, create: boolean): Promise<Run | null> {
    if (!this.runs.get(id)) {
      const answer = await this.tables.ask((sql) => readStanding(sql, id));
      const standing = answer?.value;
      if (standing && standing.owner !== owner) return null;
      if (standing) this.reminders.inbox.recall(id, standing);
      // The tables trail the log, so a run that has just begun at another gateway may be known by its verdicts alone.
      const heard = this.reminders.inbox.ownersOf(id);
      if (!standing && heard.length > 0 && !heard.includes(owner)) return null;
      if (!create && answer && !standing && heard.length === 0) return null;
    }
    const run = this.runs.get(id) ?? this.runs.add(id, owner);
    if (run.owner !== owner) return null;
    run.seenAt = this.context.now();
    return run;
  }

  private async subscribe(log: Log): Promise<Log> {
    while (!this.subscription && !this.draining.aborted) {
      try {
        this.subscription = await log.consume({
          topics: ["agent.reminders", "agent.deliveries"],
          from: "latest",
          onBatch: ({ records }) => {
            for (const { event } of records) {
              if (event.type === "CheckAnswered") continue;
              this.reminders.inbox.receive(event);
              if (event.type === "ReminderDelivered") this.events.emit("delivered", event);
            }
          },
        });
        if (this.draining.aborted) await this.subscription.stop();
      } catch (error) {
        this.context.logger.warn(`Cannot read verdicts (${messageOf(error)}). Trying again.`);
        await pause(MODE_POLL_MS, this.draining);
      }
    }
    return log;
  }

  private async pollModes(): Promise<void> {
    this.switches = (await this.tables.probe(readModes))?.value ?? this.switches;
  }

  private async report(): Promise<void> {
    const { name: id, outbox } = this;
    if (!id) return;
    const newlyDropped = outbox.dropped - this.reportedDrops;
    const health = { id, spoolEvents: outbox.spool.count, spoolBytes: outbox.spool.bytes, newlyDropped };
    this.reportedDrops += newlyDropped;
    if (!(await this.tables.ask((sql) => reportGateway(sql, health)))) this.reportedDrops -= newlyDropped;
  }

  private async sweep(): Promise<void> {
    this.runs.removeIdleSince(this.context.now() - Math.min(this.settings.idleTime, MAX_RESIDENCE_MS));
    this.reminders.inbox.sweep();
    this.outbox.adopt();
    await this.endIdleRuns();
  }

  /** The tables know of calls to other gateways, and of runs that were open when a gateway was killed. */
  private async endIdleRuns(): Promise<void> {
    if (this.outbox.stalled) return;
    const before = this.context.now() - this.settings.idleTime;
    const idle = (await this.tables.ask((sql) => findIdleRuns(sql, before)))?.value;
    if (!idle || this.draining.aborted) return;
    const quiet = idle.filter(({ id }) => !this.runs.get(id));
    for (const run of quiet) if (!this.ending.has(run.id)) this.end(run, "idle");
    this.ending = new Set(quiet.map(({ id }) => id));
  }
}

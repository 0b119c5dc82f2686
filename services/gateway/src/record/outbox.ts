import { join } from "node:path";
import { type Log, UnfitEventError } from "@onbook/log";
import type { OnbookEvent } from "@onbook/schemas";
import { type Context, messageOf, sleep, within } from "@onbook/service";
import type { Metrics } from "../metrics.ts";
import { MB, type Settings } from "../settings.ts";
import { Spool } from "./spool.ts";

/** Under load, events gather for this long, because the log charges by the batch. A lone event leaves at once. */
const GATHER_MS = 20;
const RETRY_MS = 500;
/** A client of the log retries for a long time before it reports an outage. */
const STALL_MS = 5000;
const LAST_FLUSH_MS = 3000;
const LOG_INTERVAL_MS = 10_000;

/** Publishes through the spool, one batch at a time, and outlasts any outage of the log. */
export class Outbox {
  readonly spool: Spool;
  dropped = 0;
  readonly #stopping = new AbortController();
  readonly #nextLogAt = new Map<string, number>();
  /** For each run that has an event being masked on another thread, the spooling of its newest event. */
  readonly #pending = new Map<string, Promise<void>>();
  #draining: Promise<void> | null = null;
  #gathering: AbortController | null = null;
  #urgent = false;
  #batchStarted = 0;
  #failing = false;
  readonly #log: Promise<Log>;
  readonly #metrics: Metrics;
  readonly #context: Context;
  readonly #isWanted: (event: OnbookEvent) => boolean;
  readonly #isForgotten: (runId: string) => boolean;

  constructor(
    settings: Settings,
    log: Promise<Log>,
    metrics: Metrics,
    context: Context,
    isWanted: (event: OnbookEvent) => boolean,
    isForgotten: (runId: string) => boolean,
  ) {
    this.#isForgotten = isForgotten;
    this.#isWanted = isWanted;
    this.#log = log;
    this.#metrics = metrics;
    this.#context = context;
    // Gateways take over each other's spools, which those of different logs must not.
    const folder = join(settings.data, settings.prefix ? `spool-${settings.prefix}` : "spool");
    this.spool = new Spool(folder, settings.maxSpoolMb * MB, {
      dropped: (count, reason, detail) => this.#drop(count, reason, detail),
      unsaved: (detail) =>
        this.#logError(
          "unsaved",
          `${detail}. Events wait in memory until the log takes them. Free some space.`,
        ),
    });
    metrics.gauge("spool_events", "Events that wait for the log.", () => this.spool.count);
    metrics.gauge("spool_bytes", "The size of the events that wait for the log.", () => this.spool.bytes);
    this.#drain();
  }

  /** Whether events are not getting through, so that waiting for an answer to one is pointless. */
  get stalled(): boolean {
    return this.#failing || (this.#draining !== null && this.#context.now() - this.#batchStarted > STALL_MS);
  }

  send(event: OnbookEvent): void {
    if (this.#pending.has(event.runId)) this.sendWhenReady(event.runId, Promise.resolve(event));
    else this.#append(event);
  }

  /** Sends an event that is still being prepared. Later events of its run wait behind it, and those of others do not. */
  sendWhenReady(runId: string, event: Promise<OnbookEvent>): void {
    const prepared = event.catch((error) =>
      this.#drop(1, "unfit", `one could not be masked (${messageOf(error)})`),
    );
    const spooled = Promise.all([prepared, this.#pending.get(runId)]).then(([ready]) => {
      if (this.#pending.get(runId) === spooled) this.#pending.delete(runId);
      if (ready) this.#append(ready);
    });
    this.#pending.set(runId, spooled);
  }

  /** Resolves once the events sent so far, of one run or of all, are in the spool. */
  spooled(runId?: string): Promise<unknown> | undefined {
    return runId === undefined ? Promise.all(this.#pending.values()) : this.#pending.get(runId);
  }

  #append(event: OnbookEvent): void {
    // Calls have drained by then. Only another gateway's reminder can still expire, and that gateway says so too.
    if (this.#stopping.signal.aborted || this.#isForgotten(event.runId)) return;
    this.spool.append(event);
    this.#drain();
  }

  /** Sends what has gathered without waiting for more. */
  flush(): void {
    this.#urgent = true;
    this.#gathering?.abort();
  }

  adopt(): void {
    try {
      this.spool.adopt();
    } catch (error) {
      this.#logError("adopt", `Cannot take over another gateway's spool (${messageOf(error)}).`);
    }
    this.#drain();
  }

  /** Publishes what it can in a short time. The rest stays on disk for the next start. */
  async stop(): Promise<void> {
    await this.spooled();
    this.flush();
    if (this.#draining && !this.stalled) await within(LAST_FLUSH_MS, this.#draining, () => {});
    this.#stopping.abort();
    this.spool.close();
  }

  #drain(): void {
    if (this.#draining || this.spool.bytes === 0) return;
    this.#batchStarted = this.#context.now();
    this.#draining = this.#publishAll();
  }

  async #publishAll(): Promise<void> {
    const { signal } = this.#stopping;
    // The call that caused these events goes upstream first.
    await new Promise(setImmediate);
    while (!signal.aborted) {
      try {
        const log = await this.#log;
        const events = signal.aborted ? null : this.spool.peek();
        if (!events) break;
        this.#urgent = false;
        this.#batchStarted = this.#context.now();
        await this.#publish(
          log,
          events.filter((event) => this.#isWanted(event) && !this.#isForgotten(event.runId)),
        );
        if (!signal.aborted) this.spool.shift();
        if (this.#failing) this.#context.logger.info("The log takes events again.");
        this.#failing = false;
        await this.#gather();
      } catch (error) {
        this.#failing = true;
        this.#logError("outage", `Cannot publish (${messageOf(error)}). Events wait in the spool.`);
        await sleep(RETRY_MS, signal);
      }
    }
    this.#draining = null;
  }

  async #gather(): Promise<void> {
    if (this.#urgent || this.spool.bytes >= MB) return;
    this.#gathering = new AbortController();
    await sleep(GATHER_MS, this.#gathering.signal);
    this.#gathering = null;
  }

  async #publish(log: Log, events: OnbookEvent[]): Promise<void> {
    try {
      if (events.length > 0) await log.publish(events);
    } catch (error) {
      if (!(error instanceof UnfitEventError)) throw error;
      if (events.length === 1) return this.#drop(1, "unfit", error.message);
      for (const event of events) await this.#publish(log, [event]);
    }
  }

  #drop(count: number, reason: string, detail: string): void {
    this.dropped += count;
    this.#metrics.dropped.inc({ reason }, count);
    this.#logError(reason, `Events were dropped (${this.dropped} so far): ${detail}.`);
  }

  #logError(subject: string, message: string): void {
    const now = this.#context.now();
    if (now < (this.#nextLogAt.get(subject) ?? 0)) return;
    this.#nextLogAt.set(subject, now + LOG_INTERVAL_MS);
    this.#context.logger.error(message);
  }
}

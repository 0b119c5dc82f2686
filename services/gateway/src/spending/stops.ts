import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Log, Subscription } from "@onbook/log";
import { keepTrying, within } from "@onbook/service";
import { readOffsets, readStoppedRuns, type Sql, type StoppedRun } from "@onbook/store";
import type { Core } from "../core/core.ts";
import { replaceFile } from "../core/replace-file.ts";

const POLL_MS = 500;
/** How old the saved offsets may grow. Older ones only mean more of the log to read in an outage. */
const SAVE_MS = 60_000;

/** The tables' stops, which include every order in `agent.steps` before these offsets. */
interface Snapshot {
  offsets: number[];
  runs: StoppedRun[];
}

/** An order that was read from the log, and that the tables have not shown yet. */
interface Order {
  stopped: boolean;
  reason: string | null;
  partition: number;
  offset: number;
}

async function readSnapshot(sql: Sql): Promise<Snapshot> {
  const offsets = (await readOffsets(sql))["agent.steps"] ?? [];
  return { offsets, runs: await readStoppedRuns(sql) };
}

/**
 * The stopped runs, polled from the tables. While those are out of reach, the log is read from where they had got to.
 * A gateway starts from the copy that it last saved.
 */
export class Stops {
  /** What the first calls wait for. */
  readonly firstLook: Promise<void>;
  readonly #core: Core;
  readonly #log: Promise<Log>;
  readonly #file: string;
  #offsets: number[] = [];
  #runs = new Map<string, StoppedRun>();
  #orders = new Map<string, Order>();
  #saved = { stops: "", at: 0 };
  #saving: Promise<unknown> = Promise.resolve();
  #following: AbortController | null = null;
  #subscription: Subscription | null = null;
  #onKnown = (): void => {};

  constructor(core: Core, log: Promise<Log>) {
    const { data, prefix, ledgerDeadline } = core.settings;
    this.#core = core;
    this.#log = log;
    this.#file = join(data, prefix ? `stops-${prefix}.json` : "stops.json");
    try {
      const copy = JSON.parse(readFileSync(this.#file, "utf8"));
      this.#orders = new Map(copy.orders);
      this.#adopt(copy);
    } catch {
      // There is no copy yet.
    }
    this.firstLook = new Promise((known) => {
      this.#onKnown = known;
      void this.#poll().then(() => within(ledgerDeadline, this.firstLook, known));
    });
    core.every(POLL_MS, () => this.#poll());
  }

  /** The run's own stop. Its owner is undefined if only the log has told of it. */
  of(runId: string): { reason: string | null; owner: string | null | undefined } | null {
    const stored = this.#runs.get(runId);
    const last = this.#orders.get(runId) ?? stored;
    return last?.stopped ? { reason: last.reason, owner: stored?.owner } : null;
  }

  /** Known for the sub-agents of stopped runs. */
  parentOf(runId: string): string | null {
    return this.#runs.get(runId)?.parentId ?? null;
  }

  async close(): Promise<void> {
    const subscription = this.#subscription;
    this.#following?.abort();
    this.#following = this.#subscription = null;
    await Promise.all([subscription?.stop(), this.#saving]);
  }

  #adopt({ offsets, runs }: Snapshot): void {
    this.#runs = new Map(runs.map((run) => [run.id, run]));
    this.#offsets = offsets;
    for (const [runId, { partition, offset }] of this.#orders)
      if (offset < (offsets[partition] ?? 0)) this.#orders.delete(runId);
  }

  async #poll(): Promise<void> {
    const answer = await this.#core.tables.probe(readSnapshot);
    if (this.#core.draining.aborted) return;
    if (answer) {
      this.#adopt(answer.value);
      this.#onKnown();
      this.#save();
      this.close().catch(() => {});
    } else if (!this.#following) {
      this.#following = new AbortController();
      this.#followLog(this.#following.signal).catch(() => {});
    }
  }

  async #followLog(until: AbortSignal): Promise<void> {
    const log = await this.#log;
    await keepTrying(this.#core.context.logger, "Cannot read stops from the log", until, async () => {
      const ends = await log.ends("agent.steps");
      if (until.aborted) return;
      const from = ends.map((end, partition) => Math.min(end, this.#offsets[partition] ?? 0));
      const reached = [...from];
      const noteProgress = (): void => {
        if (ends.every((end, partition) => (reached[partition] ?? 0) >= end)) this.#onKnown();
      };
      noteProgress();
      const subscription = await log.consume({
        topics: ["agent.steps"],
        from: async (_topic, partition) => from[partition] ?? 0,
        onBatch: ({ partition, records, next }) => {
          for (const { event, offset } of records) {
            if (event.type !== "RunStopped" && event.type !== "RunResumed") continue;
            const stopped = event.type === "RunStopped";
            this.#orders.set(event.runId, {
              stopped,
              reason: stopped ? event.reason : null,
              partition,
              offset,
            });
            this.#save();
          }
          reached[partition] = next;
          noteProgress();
        },
      });
      if (until.aborted) await subscription.stop();
      else this.#subscription = subscription;
    });
  }

  /** No call waits for this, and the copy is only a fallback. */
  #save(): void {
    const copy = { runs: [...this.#runs.values()], orders: [...this.#orders] };
    const [stops, at] = [JSON.stringify(copy), this.#core.context.now()];
    if (stops === this.#saved.stops && at < this.#saved.at + SAVE_MS) return;
    this.#saved = { stops, at };
    const text = JSON.stringify({ ...copy, offsets: this.#offsets });
    this.#saving = this.#saving.then(() => replaceFile(this.#file, text)).catch(() => {});
  }
}

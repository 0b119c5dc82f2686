import type { Log } from "@onbook/log";
import type { RunResumed, RunStopped } from "@onbook/schemas";
import { readStoppedRuns, readStopsVersion, type Sql, type StoppedRun } from "@onbook/store";
import type { Core } from "../core/core.ts";
import { Replica } from "../core/replica.ts";

const POLL_MS = 500;

type Order = RunStopped | RunResumed;

interface Snapshot {
  version: string;
  runs: StoppedRun[];
}

async function readSnapshot(sql: Sql, held: Snapshot): Promise<Snapshot> {
  const version = await readStopsVersion(sql);
  return version === held.version ? held : { version, runs: await readStoppedRuns(sql) };
}

/** The stopped runs, and their sub-agents. */
export class Stops {
  /** What the first calls wait for. */
  readonly firstLook: Promise<void>;
  readonly #replica: Replica<Snapshot, Order>;
  #runs = new Map<string, StoppedRun>();
  /** Each run's last order that the tables have not shown yet. */
  #orders = new Map<string, Order>();

  constructor(core: Core, log: Promise<Log>) {
    this.#replica = new Replica<Snapshot, Order>(core, {
      name: "stops",
      pollMs: POLL_MS,
      empty: { version: "", runs: [] },
      isSaved: true,
      read: readSnapshot,
      fallback: { log, isOrder: (event) => event.type === "RunStopped" || event.type === "RunResumed" },
      onChange: ({ runs }, later) => {
        this.#runs = new Map(runs.map((run) => [run.id, run]));
        this.#orders = new Map(later.map((order) => [order.runId, order]));
      },
    });
    this.firstLook = this.#replica.firstLook;
  }

  /** The run's own stop. Its owner is undefined if only the log has told of it. */
  of(runId: string): { reason: string | null; owner: string | null | undefined } | null {
    const [stored, order] = [this.#runs.get(runId), this.#orders.get(runId)];
    if (order) return order.type === "RunStopped" ? { reason: order.reason, owner: stored?.owner } : null;
    return stored?.stopped ? stored : null;
  }

  /** Known for the sub-agents of stopped runs. */
  parentOf(runId: string): string | null {
    return this.#runs.get(runId)?.parentId ?? null;
  }

  close(): Promise<void> {
    return this.#replica.stop();
  }
}

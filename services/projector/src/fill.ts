import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "@onbook/log";
import { type Database, type Offsets, readOffsets, shortfall } from "@onbook/store";
import { follow } from "./follow.ts";

export interface Rebuilding {
  log: Log;
  database: Database;
  signal?: AbortSignal;
  /** In offsets, of which transaction markers take some. The total grows if steps keep arriving. */
  onProgress(done: number, total: number): void;
}

const POLL_MS = 100;

/** The schema that a rebuild fills. Close it after use. */
export function freshBeside(live: Database): Database {
  return live.beside(`${live.schema}_rebuild`);
}

/** Projects the log into `fresh` up to exactly these offsets. */
export async function fill(job: Rebuilding, fresh: Database, until: Offsets): Promise<void> {
  const partitions = Array.from({ length: job.log.partitions }, (_, partition) => partition).filter(
    (partition) => Object.values(until).some((offsets) => (offsets[partition] ?? 0) > 0),
  );
  const follower = await follow(job.log, fresh, { until, partitions });
  await reach(job, fresh, until).finally(() => follower.stop());
}

/** Waits until the tables hold the log up to these offsets. */
export async function reach(
  { onProgress, signal }: Rebuilding,
  tables: Database,
  ends: Offsets,
): Promise<void> {
  const total = shortfall({}, ends);
  for (;;) {
    const left = shortfall(await readOffsets(tables), ends);
    onProgress(total - left, total);
    if (left === 0) return;
    await sleep(POLL_MS, undefined, { signal });
  }
}

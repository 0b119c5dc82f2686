import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "@onbook/log";
import { type Context, OnbookError } from "@onbook/service";
import {
  type Database,
  type Difference,
  differences,
  dropSchema,
  migrate,
  type Offsets,
  readDigest,
  readOffsets,
  replaceTables,
  shortfall,
} from "@onbook/store";
import { Registry } from "prom-client";
import { endsOf, isAheadOfLog } from "./ends.ts";
import { follow } from "./follow.ts";
import { startProjector } from "./projector.ts";

export interface Rebuilding {
  log: Log;
  database: Database;
  signal?: AbortSignal;
  /** In offsets, of which transaction markers take some. The total grows if steps keep arriving. */
  onProgress(done: number, total: number): void;
}

export interface Verification {
  offsets: Offsets;
  rows: number;
  differences: Difference[];
}

const POLL_MS = 100;
/** A round of catching up that is over this soon leaves the live projector next to nothing to redo. */
const LAST_ROUND_MS = 1000;
const MOST_ROUNDS = 20;

/** Projects the whole log into fresh tables and switches to them. It resumes one that was cut short. */
export async function rebuild(job: Rebuilding): Promise<{ offsets: Offsets; resumedAt: number }> {
  const { log, database } = job;
  const fresh = database.beside(`${database.schema}_rebuild`);
  try {
    await migrate(fresh);
    if (await isAheadOfLog(fresh, log)) await empty(fresh);
    const resumedAt = shortfall({}, await readOffsets(fresh));
    const follower = await follow(log, fresh, {});
    try {
      for (let round = 0; round < MOST_ROUNDS; round++) {
        const began = performance.now();
        await reach(job, fresh, await endsOf(log));
        if (performance.now() - began < LAST_ROUND_MS) break;
      }
    } finally {
      await follower.stop();
    }
    const offsets = await readOffsets(fresh);
    await migrate(database);
    await replaceTables(database, fresh.schema);
    await database.script("analyze runs, steps, actions, banks, mutations, reviews, deliveries, activity");
    return { offsets, resumedAt };
  } finally {
    await fresh.close();
  }
}

/** Projects the log up to exactly the live tables' offsets, and compares. The live tables are not changed. */
export async function verify(job: Rebuilding): Promise<Verification> {
  const { log, database } = job;
  const live = await readDigest(database);
  if (shortfall(await endsOf(log), live.offsets) > 0) {
    throw new OnbookError(
      `Schema ${database.schema} holds rows from beyond the end of this log. Run onbook rebuild.`,
    );
  }
  const fresh = database.beside(`${database.schema}_verify`);
  try {
    await empty(fresh);
    const follower = await follow(log, fresh, { until: live.offsets });
    await reach(job, fresh, live.offsets).finally(() => follower.stop());
    const rows = Object.values(live.tables)
      .flatMap((table) => [...table.values()])
      .reduce((sum, group) => sum + group.rows, 0);
    return {
      offsets: live.offsets,
      rows,
      differences: differences(live, await readDigest(fresh, live.horizon)),
    };
  } finally {
    await dropSchema(fresh, fresh.schema).finally(() => fresh.close());
  }
}

/** Projects into the live tables what the log holds now. */
export async function catchUp(job: Rebuilding, context: Context): Promise<void> {
  const ends = await endsOf(job.log);
  if (shortfall(await readOffsets(job.database), ends) === 0) return;
  const projector = await startProjector(job, { ...context, metrics: new Registry() });
  await reach(job, job.database, ends).finally(() => projector.stop());
}

async function empty(database: Database): Promise<void> {
  await dropSchema(database, database.schema);
  await migrate(database);
}

async function reach({ onProgress, signal }: Rebuilding, fresh: Database, ends: Offsets): Promise<void> {
  const total = shortfall({}, ends);
  for (;;) {
    const left = shortfall(await readOffsets(fresh), ends);
    onProgress(total - left, total);
    if (left === 0) return;
    await sleep(POLL_MS, undefined, { signal });
  }
}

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
  unexplained,
} from "@onbook/store";
import { Registry } from "prom-client";
import { endsOf, isAheadOfLog, requireLessons } from "./ends.ts";
import { fill, freshBeside, type Rebuilding, reach } from "./fill.ts";
import { follow } from "./follow.ts";
import { incompleteRuns, keepLostHistory, truncatedPartitions } from "./lost-history.ts";
import { startProjector } from "./projector.ts";

export type { Rebuilding };

export interface Rebuilt {
  offsets: Offsets;
  resumedAt: number;
  /** Runs that were taken from the live tables, because Kafka has deleted records of theirs. */
  keptRuns: number;
}

export interface Verification {
  offsets: Offsets;
  rows: number;
  differences: Difference[];
  /** Runs that were not compared, because Kafka has deleted records of theirs. */
  keptRuns: number;
}

/** A round of catching up that is over this soon leaves the live projector next to nothing to redo. */
const LAST_ROUND_MS = 1000;
const MOST_ROUNDS = 20;
const ANALYZED = ["runs", "steps", "actions", "banks", "mutations", "reviews", "deliveries", "activity"];

/**
 * Projects the whole log into fresh tables and switches to them. It resumes one that was cut short.
 * `runShares` has other processes do most of that first, each with `rebuildShare`.
 */
export async function rebuild(job: Rebuilding, runShares?: () => Promise<void>): Promise<Rebuilt> {
  const { log, database } = job;
  const fresh = freshBeside(database);
  try {
    await migrate(fresh);
    if (await isAheadOfLog(fresh, log)) await empty(fresh);
    const resumedAt = shortfall({}, await readOffsets(fresh));
    await migrate(database);
    requireLessons(await readOffsets(database), log);
    if (runShares) await showingProgress(job, fresh, runShares);
    const keptRuns = await keepLostHistory(job, fresh);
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
    await replaceTables(database, fresh.schema);
    await Promise.all(ANALYZED.map((table) => database.script(`analyze ${table}`)));
    return { offsets, resumedAt, keptRuns };
  } finally {
    await fresh.close();
  }
}

/** Projects the log up to exactly the live tables' offsets, and compares. The live tables are not changed. */
export async function verify(job: Rebuilding): Promise<Verification> {
  const { log, database } = job;
  const live = await readDigest(database);
  requireLessons(live.offsets, log);
  if (shortfall(await endsOf(log), live.offsets) > 0) {
    throw new OnbookError(
      `Schema ${database.schema} holds rows from beyond the end of this log. Run onbook rebuild.`,
    );
  }
  const fresh = database.beside(`${database.schema}_verify`);
  try {
    await empty(fresh);
    await fill(job, fresh, live.offsets);
    const rows = Object.values(live.tables)
      .flatMap((table) => [...table.values()])
      .reduce((sum, group) => sum + group.rows, 0);
    const found = differences(live, await readDigest(fresh, live.horizon));
    const truncated = await truncatedPartitions(log);
    if (truncated.size === 0) return { offsets: live.offsets, rows, differences: found, keptRuns: 0 };
    const kept = await incompleteRuns(job, found, truncated);
    return { offsets: live.offsets, rows, differences: unexplained(found, kept), keptRuns: kept.length };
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

async function showingProgress(job: Rebuilding, fresh: Database, work: () => Promise<void>): Promise<void> {
  const done = new AbortController();
  // It is only for show: a fault that lasts is met again by the work itself.
  const showing = reach({ ...job, signal: done.signal }, fresh, await endsOf(job.log)).catch(() => {});
  await work().finally(() => done.abort());
  await showing;
}

async function empty(database: Database): Promise<void> {
  await dropSchema(database, database.schema);
  await migrate(database);
}

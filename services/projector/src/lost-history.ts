import type { Log } from "@onbook/log";
import { RUN_TOPICS } from "@onbook/schemas";
import {
  type Database,
  type Difference,
  differences,
  findIncompleteRuns,
  readDigest,
  readOffsets,
  restoreRowsSetAside,
  setRowsAside,
  shortfall,
} from "@onbook/store";
import { isAheadOfLog } from "./ends.ts";
import { fill, type Rebuilding } from "./fill.ts";

/** The partitions of which Kafka has deleted records, in any topic. */
export async function truncatedPartitions(log: Log): Promise<Set<number>> {
  const starts = await Promise.all(RUN_TOPICS.map((topic) => log.starts?.(topic) ?? []));
  return new Set(
    starts.flatMap((ofTopic) => ofTopic.flatMap((start, partition) => (start > 0 ? partition : []))),
  );
}

/** Of the runs that differ at equal offsets, those that the deletion of records can account for. */
export async function incompleteRuns(
  { log, database }: Rebuilding,
  found: Difference[],
  truncated: Set<number>,
): Promise<string[]> {
  return (await findIncompleteRuns(database, found)).filter((runId) => truncated.has(log.partitionOf(runId)));
}

/**
 * If Kafka has deleted records, brings `fresh` level with the live tables, and gives it what only those still hold.
 * Later records then apply to those rows as to any others. Says how many runs were taken from the live tables.
 */
export async function keepLostHistory(job: Rebuilding, fresh: Database): Promise<number> {
  const { log, database } = job;
  if ((await truncatedPartitions(log)).size === 0 || (await isAheadOfLog(database, log))) return 0;
  // A rebuild passes the live tables only after this step, so one that is resumed there has done it.
  if (shortfall(await readOffsets(database), await readOffsets(fresh)) > 0) return 0;

  const live = await readDigest(database);
  await fill(job, fresh, live.offsets);
  const found = differences(live, await readDigest(fresh, live.horizon));
  // Asked again, as Kafka may have deleted more before it was read.
  const runIds = await incompleteRuns(job, found, await truncatedPartitions(log));
  // The live tables have moved on meanwhile, so `fresh` follows them to the moment of the copy.
  await fill(job, fresh, await setRowsAside(database, fresh.schema, runIds));
  await restoreRowsSetAside(fresh, runIds);
  return runIds.length;
}

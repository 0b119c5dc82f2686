import { OnbookError } from "@onbook/service";
import { migrate, type Offsets, readOffsets, shortfall } from "@onbook/store";
import { endsOf, isAheadOfLog } from "./ends.ts";
import { fill, freshBeside, type Rebuilding } from "./fill.ts";
import { truncatedPartitions } from "./lost-history.ts";

/** Every `of`th partition. The first share is number 1. */
export interface Share {
  number: number;
  of: number;
}

/** Projects a share of the partitions into a rebuild's tables, from which `rebuild` resumes. Says which those were. */
export async function rebuildShare(job: Rebuilding, share: Share): Promise<number[]> {
  const isOwn = (partition: number): boolean => partition % share.of === share.number - 1;
  const fresh = freshBeside(job.database);
  try {
    await migrate(fresh);
    if (await isAheadOfLog(fresh, job.log)) {
      throw new OnbookError(`Schema ${fresh.schema} is left from a rebuild of another log. Drop it first.`);
    }
    const until = Object.entries(await endOfShares(job)).map(([topic, offsets]) => [
      topic,
      offsets.map((offset, partition) => (isOwn(partition) ? offset : 0)),
    ]);
    await fill(job, fresh, Object.fromEntries(until));
    return Array.from({ length: job.log.partitions }, (_, partition) => partition).filter(isOwn);
  } finally {
    await fresh.close();
  }
}

/** What Kafka has deleted is taken from the live tables at their own offsets, so a share must not pass those. */
async function endOfShares({ log, database }: Rebuilding): Promise<Offsets> {
  const live = await readOffsets(database);
  const isOnlyCopy =
    shortfall({}, live) > 0 &&
    (await truncatedPartitions(log)).size > 0 &&
    !(await isAheadOfLog(database, log));
  return isOnlyCopy ? live : endsOf(log);
}

import type { Log } from "@onbook/log";
import { LESSONS_TOPIC, TOPICS } from "@onbook/schemas";
import { OnbookError } from "@onbook/service";
import { type Offsets, readOffsets, type Sql, shortfall } from "@onbook/store";

export async function endsOf(log: Log): Promise<Offsets> {
  return Object.fromEntries(await Promise.all(TOPICS.map(async (topic) => [topic, await log.ends(topic)])));
}

/** Whether the tables claim records that the log lacks, and so were made from another log. */
export async function isAheadOfLog(sql: Sql, log: Log): Promise<boolean> {
  const stored = await readOffsets(sql);
  // The topic may be whole, and only hidden from this process.
  if (log.lessonsFault) delete stored[LESSONS_TOPIC];
  return shortfall(await endsOf(log), stored) > 0;
}

/** Throws if the tables have lessons that this process could not project again, because their topic is hidden from it. */
export function requireLessons(stored: Offsets, { lessonsFault }: Pick<Log, "lessonsFault">): void {
  if (lessonsFault && stored[LESSONS_TOPIC]?.some((next) => next > 0))
    throw new OnbookError(`The tables hold lessons that this command cannot read again. ${lessonsFault}`);
}

import { setTimeout as sleep } from "node:timers/promises";
import { UnfitEventError } from "@onbook/log";
import { LESSONS_TOPIC, type LessonEvent } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import { readOffsets, type Sql, shortfall } from "@onbook/store";
import { ApiError, type ConsoleContext } from "../api.ts";

const POLL_MS = 25;
const WAIT_MS = 10_000;

/** Whether the tables reach these offsets of the lessons' topic within 10 s. */
export async function lessonsProjected(sql: Sql, ends: number[]): Promise<boolean> {
  for (const deadline = performance.now() + WAIT_MS; performance.now() < deadline; await sleep(POLL_MS)) {
    const stored = await readOffsets(sql).catch(() => null);
    if (!stored) break;
    if (shortfall(stored, { [LESSONS_TOPIC]: ends }) === 0) return true;
  }
  return false;
}

/** Publishes an operator's event, and waits until their next read will show it. False if it will not. */
export async function changeLesson({ log, database }: ConsoleContext, event: LessonEvent): Promise<boolean> {
  try {
    await log.publish([event]);
    return await lessonsProjected(database, await log.ends(LESSONS_TOPIC));
  } catch (error) {
    if (error instanceof ApiError) throw error;
    if (error instanceof UnfitEventError) throw new ApiError(503, error.message);
    throw new ApiError(503, `The log is out of reach (${messageOf(error)}). It is safe to try again.`);
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { type Lesson, lessonEvent, watchesCalls } from "@onbook/lessons";
import type { Context } from "@onbook/service";
import { listLessons } from "@onbook/store";
import { print } from "../output.ts";
import type { LogAndDatabase } from "../serve/remote.ts";

const POLL_MS = 100;
const MOST_POLLS = 600;

/**
 * Waits until the analytics have learned from these runs which call to avoid and what to do in its place, and approves
 * that as an operator would. False if no such lesson has become active within a minute.
 */
export async function approveLessonOf(
  runIds: string[],
  { log, database }: LogAndDatabase,
  { now }: Context,
  signal: AbortSignal,
): Promise<boolean> {
  const isWarning = ({ state, when, remedy }: Lesson): boolean =>
    state !== "retired" && watchesCalls(when) && remedy !== null;
  const approved = new Set<string>();
  for (let poll = 0; poll < MOST_POLLS; poll++) {
    await sleep(POLL_MS, undefined, { signal });
    const lesson = (await listLessons(database, { runIds }, 100))
      .map((owned) => owned.lesson)
      .find(isWarning);
    if (lesson?.state === "active") return true;
    if (!lesson || approved.has(lesson.id)) continue;
    print(
      `\nThree tasks failed alike and had one remedy. The demo now does what onbook lessons approve ${lesson.id} does.`,
    );
    await log.publish([lessonEvent("LessonApproved", { lessonId: lesson.id, at: now(), operator: "demo" })]);
    approved.add(lesson.id);
  }
  print("\nNo lesson was learned within a minute. See onbook doctor.");
  return false;
}

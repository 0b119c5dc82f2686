import type { Batch } from "@onbook/log";
import type { LessonEvent } from "@onbook/schemas";
import { listLessons, type Sql } from "@onbook/store";
import { ApiError } from "../api.ts";
import { lessonsProjected } from "../lessons/change.ts";

async function ownIds(tables: Sql, team: string, ids: string[]): Promise<Set<string>> {
  const own = await listLessons(tables, { team, ids }, ids.length);
  return new Set(own.map(({ lesson }) => lesson.id));
}

/** The ids of the team's lessons in a batch of `memory.lessons`. Only the tables know whose each lesson is. */
export async function ownLessonsIn(tables: Sql, team: string, batch: Batch): Promise<Set<string>> {
  const ends: number[] = new Array(batch.partition).fill(0);
  await lessonsProjected(tables, [...ends, batch.next]);
  return ownIds(tables, team, [...new Set(batch.records.map(({ event }) => event.runId))]);
}

/** The event as the team may publish it: a new lesson becomes the team's, and any other must be so already. */
export async function asOwnLessonEvent(tables: Sql, team: string, event: LessonEvent): Promise<LessonEvent> {
  if (event.type === "LessonProposed") return { ...event, team, owner: null };
  if ((await ownIds(tables, team, [event.lessonId])).size > 0) return event;
  throw new ApiError(404, `There is no lesson "${event.lessonId}".`);
}

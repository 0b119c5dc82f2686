import { evolve, type Lesson } from "@onbook/lessons";
import type { LessonEvent } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { readLessons } from "../read/lessons.ts";
import { insert, instant, replacing } from "../values.ts";

const CONFLICT = `(id) do update set ${replacing(["state", "proposed_at", "run_ids", "lesson"])}`;

/** Writes a batch of `memory.lessons`, by the fold that coaches and gateways use. */
export async function projectLessons(sql: Sql, events: LessonEvent[]): Promise<void> {
  if (events.length === 0) return;
  const stored = await readLessons(sql, [...new Set(events.map(({ lessonId }) => lessonId))]);
  const lessons = new Map(stored.map((lesson) => [lesson.id, lesson]));
  const changed = new Map<string, Lesson>();
  for (const event of events) {
    const lesson = evolve(lessons, event);
    if (lesson) changed.set(lesson.id, lesson);
  }
  await insert(sql, "lessons", [...changed.values()].map(rowOf), CONFLICT);
}

function rowOf(lesson: Lesson): object {
  return {
    id: lesson.id,
    team: lesson.team,
    owner: lesson.owner,
    state: lesson.state,
    proposed_at: instant(lesson.proposedAt),
    run_ids: [...new Set(lesson.evidence.map(({ runId }) => runId))],
    lesson,
  };
}

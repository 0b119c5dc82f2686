import type { OnbookEvent } from "@onbook/client";
import { isLessonId, type Lesson } from "@onbook/lessons";
import { effectOf, retirementOf, WINDOW } from "@onbook/lessons/learn";
import { outcomesOf, turnsOf } from "@onbook/memory";
import { insert, instant, readLessonUses, readSteps, type Sql } from "@onbook/store";
import type { Keeping } from "./keeping.ts";

const MOST_DUE = 100;
/** A lesson is judged by this many of its latest uses. */
const JUDGED_USES = 200;
const LESSONS_AT_ONCE = 100;

/** The lessons that an event passed on to a live agent. */
export function lessonsCitedBy(event: OnbookEvent<true>): string[] {
  const spoke =
    (event.type === "ReviewCompleted" && event.verdict === "reminded") ||
    (event.type === "CheckCompleted" && event.outcome === "objected");
  return spoke && event.generation === "live" ? event.cites.filter(isLessonId) : [];
}

export function recordUses(sql: Sql, events: OnbookEvent<true>[]): Promise<void> {
  const rows = events.flatMap((event) => {
    if (event.type !== "ReviewCompleted" && event.type !== "CheckCompleted") return [];
    const objection = event.type === "CheckCompleted";
    const use = {
      run_id: event.runId,
      review_id: objection ? event.checkId : event.reviewId,
      at: instant(event.at),
      objection,
    };
    return lessonsCitedBy(event).map((lesson_id) => ({ ...use, lesson_id }));
  });
  return insert(sql, "analytics_lesson_uses", rows);
}

interface Due {
  run_id: string;
  review_id: string;
  lesson_id: string;
  step: number | null;
  expired: boolean | null;
  ended: boolean | null;
}

/**
 * Finds out whether agents followed the lessons that they were given. `failing` are those that went badly. It reads the
 * few steps concerned from the projector's tables, and looks again at doubling intervals until they are there.
 */
export async function judgeUses({
  database,
  lessons,
  caughtUp,
}: Keeping): Promise<{ failing: Set<string>; hasMore: boolean }> {
  const due = await database.query<Due>(
    `select run_id, review_id, lesson_id, d.delivered_at is null and d.expired_at is not null as expired,
       (select number from steps where (run_id, id) = (u.run_id, d.step_id)) as step,
       (select ended_at is not null from runs where id = u.run_id) as ended
     from (select * from analytics_lesson_uses where due_at <= now() order by due_at limit ${MOST_DUE}) u
     left join deliveries d using (run_id, review_id)`,
  );
  if (due.some(({ lesson_id }) => !lessons.has(lesson_id))) await caughtUp();
  const failing = new Set<string>();
  for (const use of due) {
    const lesson = lessons.get(use.lesson_id);
    const { followed, worked, isFinal } =
      lesson && use.step !== null
        ? await effectIn(database, lesson, use, use.step)
        : { followed: null, worked: null, isFinal: use.expired };
    await database.query(
      `update analytics_lesson_uses set followed = $4, worked = $5, looks = looks + 1,
         due_at = case when not $6 then now() + 2 ^ least(looks, 25) * interval '0.5 seconds' end
       where (run_id, review_id, lesson_id) = ($1, $2, $3) and due_at is not null`,
      [use.run_id, use.review_id, use.lesson_id, followed, worked, isFinal ?? false],
    );
    if (worked === false) failing.add(use.lesson_id);
  }
  return { failing, hasMore: due.length === MOST_DUE };
}

async function effectIn(
  sql: Sql,
  lesson: Lesson,
  { run_id, ended }: Due,
  step: number,
): Promise<ReturnType<typeof effectOf>> {
  const turns = turnsOf(await readSteps(sql, run_id, step - 1, step + WINDOW), step);
  const [delivered, ...later] = turns;
  return effectOf(lesson, {
    before: delivered ? outcomesOf(delivered) : [],
    after: later.flatMap((turn) => (turn.after ? [{ action: turn.after, outcomes: outcomesOf(turn) }] : [])),
    ended: ended ?? false,
  });
}

/** Retires those of the lessons that do harm or have gone unused. */
export async function retireLessons(
  { database, lessons, publish, caughtUp }: Keeping,
  ids: Iterable<string>,
): Promise<void> {
  const standing = [...ids].filter(
    (id) => lessons.get(id)?.source !== "written" && lessons.get(id)?.state !== "retired",
  );
  if (standing.length === 0) return;
  await caughtUp();
  for (let start = 0; start < standing.length; start += LESSONS_AT_ONCE) {
    const some = standing.slice(start, start + LESSONS_AT_ONCE);
    const uses = (await readLessonUses(database, some, JUDGED_USES)).map((use) => ({
      ...use,
      at: use.at.getTime(),
    }));
    const found = some.flatMap((id) => lessons.get(id) ?? []);
    await publish(
      found.flatMap(
        (lesson) =>
          retirementOf(
            lesson,
            uses.filter(({ lessonId }) => lessonId === lesson.id),
            Date.now(),
          ) ?? [],
      ),
    );
  }
}

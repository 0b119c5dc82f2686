import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** A reminder or an objection that cited a lesson and reached its agent. Null stands for what is not known. */
export interface LessonUse {
  lessonId: string;
  runId: string;
  reviewId: string;
  /** The number of the step whose call carried it. */
  step: number | null;
  at: Date;
  objection: boolean;
  followed: boolean | null;
  /** If it was followed: whether that went well, or failed again. */
  worked: boolean | null;
  helpful: boolean | null;
  reward: number | null;
}

export interface LessonCounts {
  lessonId: string;
  delivered: number;
  followed: number;
  notFollowed: number;
  worked: number;
  failedAgain: number;
  /** Of the runs that followed it and have an outcome. */
  passedRuns: number;
  failedRuns: number;
  helpful: number;
  unhelpful: number;
  lastAt: Date;
}

/** The delivered uses of the lesson `wanted.id`. Ratings and outcomes may come at any time, so they are joined as they are now. */
const USES = `select u.lesson_id, u.run_id, u.review_id, u.at, u.objection, u.followed, u.worked, d.step_id,
    (select helpful from ratings where (run_id, review_id) = (u.run_id, u.review_id)) as helpful,
    (select reward from runs where id = u.run_id) as reward
  from analytics_lesson_uses u join deliveries d using (run_id, review_id)
  where u.lesson_id = wanted.id and d.delivered_at is not null`;

/** The latest uses of each of these lessons, newest first. */
export function readLessonUses(
  sql: Sql,
  ids: string | readonly string[],
  limit: number,
): Promise<LessonUse[]> {
  return select(
    sql,
    `select lesson_id, run_id, review_id, at, objection, followed, worked, helpful, reward,
       (select number from steps where (run_id, id) = (used.run_id, used.step_id)) as step
     from unnest($1::text[]) wanted (id), lateral (${USES} order by u.at desc limit $2) used
     order by at desc, run_id, review_id`,
    [[ids].flat(), limit],
  );
}

/** What came of each of these lessons. One that was never delivered has no row. */
export function readLessonCounts(sql: Sql, ids: readonly string[]): Promise<LessonCounts[]> {
  return select(
    sql,
    `select lesson_id, count(*)::int as delivered, max(at) as last_at,
       count(*) filter (where followed)::int as followed, count(*) filter (where not followed)::int as not_followed,
       count(*) filter (where worked)::int as worked, count(*) filter (where not worked)::int as failed_again,
       count(distinct run_id) filter (where followed and reward >= 1)::int as passed_runs,
       count(distinct run_id) filter (where followed and reward < 1)::int as failed_runs,
       count(*) filter (where helpful)::int as helpful, count(*) filter (where not helpful)::int as unhelpful
     from unnest($1::text[]) wanted (id), lateral (${USES} offset 0) used group by lesson_id`,
    [ids],
  );
}

import type { Sql } from "../database.ts";
import { select } from "../values.ts";

export interface ListedReminder {
  /** The review that wrote it. */
  id: string;
  runId: string;
  title: string;
  imported: boolean;
  step: number;
  at: Date;
  reminder: string;
  cites: string[];
  deliveredAt: Date | null;
  expiredBecause: string | null;
  helpful: boolean | null;
}

/** The fleet's reminders in the live generation, the newest first. */
export function readReminders(sql: Sql, limit: number, after?: [string, string]): Promise<ListedReminder[]> {
  return select(
    sql,
    `select v.id, v.run_id, coalesce(r.title, '') as title, coalesce(r.imported, false) as imported,
       v.last_step as step, v.at, coalesce(v.reminder, '') as reminder, v.cites, d.delivered_at,
       case when d.delivered_at is null then d.reason end as expired_because, t.helpful
     from (select id, run_id, last_step, at, reminder, cites from reviews
       where verdict = 'reminded' and generation = 'live' ${after ? "and (at, id) < ($2::timestamptz, $3)" : ""}
       order by at desc, id desc limit $1) v
       left join runs r on r.id = v.run_id
       left join deliveries d on (d.run_id, d.review_id) = (v.run_id, v.id)
       left join ratings t on (t.run_id, t.review_id) = (v.run_id, v.id)
     order by v.at desc, v.id desc`,
    [limit, ...(after ?? [])],
  );
}

export async function hasReminder(sql: Sql, runId: string, reviewId: string): Promise<boolean> {
  const rows = await sql.query("select from reviews where run_id = $1 and id = $2 and reminder is not null", [
    runId,
    reviewId,
  ]);
  return rows.length > 0;
}

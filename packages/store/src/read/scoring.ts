import type { Turn } from "@onbook/evaluation";
import type { Sql } from "../database.ts";

/** A review that was skipped or failed says nothing about what was called for. */
const REVIEWED = `select run_id, first_step, last_step, verdict = 'reminded' as wanted from reviews
  where run_id = any($1) and generation = $3 and verdict in ('reminded', 'silent', 'suppressed')`;

/** Where reminders of several generations were rated at one step, a helpful one shows that there was something to say. */
const RATED = `select v.run_id, v.last_step as first_step, v.last_step, bool_or(g.helpful) as wanted
  from ratings g join reviews v on (v.run_id, v.id) = (g.run_id, g.review_id)
  where g.run_id = any($1) group by v.run_id, v.last_step`;

/**
 * What a generation did at the turns that a reference has judged, and how many of its reminders fall on no such turn.
 * The reference is another generation, or null for operators' ratings. A step with no cue is a chosen silence, but a
 * review that was due and did not happen, as over a budget, counts as failed.
 */
export async function readTurns(
  sql: Sql,
  runIds: string[],
  generation: string,
  reference: string | null,
): Promise<{ turns: Turn[]; unjudged: number }> {
  const [found] = await sql.query<{ turns: Turn[]; unjudged: number }>(
    `with judged as (${reference === null ? RATED : REVIEWED}),
     met as (
       select j.wanted, own.reminders, case when b.covered < j.last_step then 'pending'
         when own.reminders > 0 then 'spoke' when own.failed then 'failed' else 'silent' end as decision
       from judged j join banks b on (b.run_id, b.generation) = (j.run_id, $2), lateral (
         select count(*) filter (where verdict = 'reminded') as reminders,
           bool_or(verdict = 'failed' or (verdict = 'skipped' and trigger <> 'none')) as failed
         from reviews where (run_id, generation) = (j.run_id, $2) and last_step between j.first_step and j.last_step
       ) own)
     select (select coalesce(json_agg(t), '[]') from (
         select wanted, decision, count(*) from met group by wanted, decision) t) as turns,
       ((select coalesce(sum(reminded), 0) from banks where run_id = any($1) and generation = $2)
         - (select coalesce(sum(reminders), 0) from met))::int as unjudged`,
    [runIds, generation, ...(reference === null ? [] : [reference])],
  );
  return found as NonNullable<typeof found>;
}

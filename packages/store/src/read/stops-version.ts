import type { Sql } from "../database.ts";

/**
 * A short text that changes when `readStoppedRuns` may give something new: a stop has been written or removed, or a
 * sub-agent has lately appeared under one. While any run is stopped it also changes once a minute, for a sub-agent whose
 * first step waited long in a spool, and for a token that has joined a team.
 */
export async function readStopsVersion(sql: Sql): Promise<string> {
  const [row] = await sql.query<{ version: string }>(
    `with recursive
      -- xmin is the transaction that last wrote a row.
      orders as (select count(*) as count, sum(xmin::text::bigint) as writers, bool_or(stopped) as any_stopped from stops),
      recent as (
        select id, parent_id as above from runs
        where (select any_stopped from orders) and parent_id is not null
          and last_at > now() - interval '15 s' and started_at > now() - interval '15 s'
        union select recent.id, parent_id from recent join runs on runs.id = above where parent_id is not null)
      select concat_ws(' ', count, writers,
        (select sum(hashtext(id)) from recent join stops on run_id = above where stopped),
        case when any_stopped then floor(extract(epoch from now()) / 60) end) as version
      from orders`,
  );
  return row?.version ?? "";
}

import type { Sql } from "./database.ts";

/** The time before which the log may have lost records. Null if no retention has ever applied. */
export async function readHorizon(sql: Sql): Promise<Date | null> {
  const [row] = await sql.query<{ at: Date }>("select at from retention_horizon");
  return row?.at ?? null;
}

/** Moves the horizon forward, and notes the imports that have arrived since the last call. */
export async function advanceHorizon(sql: Sql, horizon: number, now: number): Promise<void> {
  await sql.query(
    `insert into retention_horizon (at) values ($1)
     on conflict (only_row) do update set at = greatest(retention_horizon.at, excluded.at)`,
    [new Date(horizon)],
  );
  await sql.query(
    `insert into import_arrivals select id, $1 from runs
     where imported and not exists (select from import_arrivals where run_id = id) on conflict do nothing`,
    [new Date(now)],
  );
}

/** The runs to which nothing has happened since the horizon: no step, review, replay or delivery. */
export async function findExpiredRuns(sql: Sql, horizon: number, limit: number): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select id from runs r
     where last_at < $1
       and (not imported or exists (select from import_arrivals where run_id = r.id and at < $1))
       and not exists (select from banks where run_id = r.id and requested_at >= $1)
       and not exists (select from reviews where run_id = r.id and at >= $1)
       and not exists (select from checks where run_id = r.id and at >= $1)
       and not exists (select from deliveries where run_id = r.id and greatest(delivered_at, expired_at) >= $1)
     order by last_at limit $2`,
    [new Date(horizon), limit],
  );
  return rows.map(({ id }) => id);
}

/** Drops the hashes of runs that expired before this time, so that their ids are free again. */
export async function dropExpiredHashes(sql: Sql, before: number): Promise<void> {
  await sql.query(
    `with dropped as (delete from forgotten where expired_at < $1 returning hash)
     delete from forget_notices where hash in (select hash from dropped)`,
    [new Date(before)],
  );
}

import { insert, type Sql } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import { RECURRING_RUNS } from "./alerts.ts";
import { failuresOfRuns, lockSums, recountOwners } from "./failures.ts";
import { RUN_TABLES } from "./prepare.ts";

/** Those of the runs that have been forgotten. A run's id may itself be personal, so only its hash is kept. */
export async function forgottenAmong(sql: Sql, runIds: string[]): Promise<Set<string>> {
  if (runIds.length === 0) return new Set();
  const ids = new Map([...new Set(runIds)].map((id) => [hashOf(id), id]));
  const rows = await sql.query<{ hash: string }>(
    "select hash from analytics_forgotten where hash = any($1)",
    [[...ids.keys()]],
  );
  return new Set(rows.flatMap(({ hash }) => ids.get(hash) ?? []));
}

/** Removes the runs from every table, and from the sums over the fleet. An expired run leaves no hash. */
export async function forget(sql: Sql, events: { runId: string; expired: boolean }[]): Promise<void> {
  const runIds = events.map(({ runId }) => runId);
  if (runIds.length === 0) return;
  await lockSums(sql);
  await insert(
    sql,
    "analytics_forgotten",
    events.filter(({ expired }) => !expired).map(({ runId }) => ({ hash: hashOf(runId) })),
  );
  const ids = await failuresOfRuns(sql, runIds);
  for (const table of RUN_TABLES) await sql.query(`delete from ${table} where run_id = any($1)`, [runIds]);

  await recountOwners(sql, ids);
  await sql.query(
    `update analytics_failures f set (runs, quiet_runs, imported_runs, occurrences, first_at, last_at) = (
       select count(*), count(*) filter (where quiet), count(*) filter (where imported), coalesce(sum(occurrences), 0),
         coalesce(min(first_at), f.first_at), coalesce(max(last_at), f.last_at)
       from analytics_run_failures where failure_id = f.id)
     where id = any($1)`,
    [ids],
  );
  await sql.query(
    `delete from analytics_alerts a using analytics_failures f
     where f.id = any($1) and a.failure_id = f.id and (f.runs = 0 or f.runs - f.imported_runs < $2 and a.due_at is not null)`,
    [ids, RECURRING_RUNS],
  );
  await sql.query("delete from analytics_failures where id = any($1) and runs = 0", [ids]);
}

import { insert, json, type Sql } from "@onbook/store";
import { failureAlert } from "../alert.ts";
import { RECURRING_RUNS, raise } from "./alerts.ts";

export interface OccurrenceRow {
  run_id: string;
  step: number;
  failure_id: string;
  at: string;
  call: string;
  error: string;
  day: string;
  model: string | null;
  cost_usd: number | null;
  quiet: boolean;
  imported: boolean;
  tool: string;
  pattern: string;
}

/** The sums are shared by all partitions. Taking turns at them rules out a deadlock. */
export async function lockSums(sql: Sql): Promise<void> {
  await sql.query("select pg_advisory_xact_lock(hashtext('onbook analytics ' || current_schema()))");
}

/** Adds new occurrences to each run's counts and to the fleet's. */
export async function recordFailures(sql: Sql, rows: OccurrenceRow[]): Promise<void> {
  if (rows.length === 0) return;
  await insert(
    sql,
    "analytics_occurrences",
    rows.map(({ tool, pattern, imported, ...row }) => row),
  );
  await lockSums(sql);
  const sums = await sql.query<{ id: string; tool: string; pattern: string; runs: number }>(
    `with seen as (
       select run_id, failure_id, tool, pattern, count(*) as occurrences, min(step) as first_step,
         max(step) as last_step, min(at) as first_at, max(at) as last_at, (array_agg(call order by n))[1] as call,
         (array_agg(error order by n))[1] as error, (array_agg(quiet order by n))[1] as quiet,
         (array_agg(imported order by n))[1] as imported
       from json_to_recordset($1::json) as (n int, run_id text, step int, failure_id text, at timestamptz,
         call text, error text, quiet boolean, imported boolean, tool text, pattern text)
       group by run_id, failure_id, tool, pattern
     ), of_runs as (
       insert into analytics_run_failures as old
       select run_id, failure_id, occurrences, first_step, last_step, first_at, last_at, call, error, quiet, imported
       from seen
       on conflict (run_id, failure_id) do update set occurrences = old.occurrences + excluded.occurrences,
         first_step = least(old.first_step, excluded.first_step), last_step = greatest(old.last_step, excluded.last_step),
         first_at = least(old.first_at, excluded.first_at), last_at = greatest(old.last_at, excluded.last_at)
       returning run_id, failure_id, occurrences as total
     ), added as (
       select failure_id as id, tool, pattern, count(*) filter (where total = occurrences) as runs,
         count(*) filter (where total = occurrences and quiet) as quiet_runs, sum(occurrences) as occurrences,
         min(first_at) as first_at, max(last_at) as last_at,
         count(*) filter (where total = occurrences and imported) as imported_runs
       from seen join of_runs using (run_id, failure_id) group by failure_id, tool, pattern
     ), of_owners as (
       insert into analytics_owner_failures as old
       select owner, failure_id, count(*) filter (where total = occurrences), sum(occurrences), min(first_at), max(last_at)
       from seen join of_runs using (run_id, failure_id),
         lateral (select owner from analytics_runs where run_id = seen.run_id offset 0) run
       where owner is not null group by 1, 2
       on conflict (owner, failure_id) do update set runs = old.runs + excluded.runs,
         occurrences = old.occurrences + excluded.occurrences,
         first_at = least(old.first_at, excluded.first_at), last_at = greatest(old.last_at, excluded.last_at)
     ), of_fleet as (
       insert into analytics_failures as old select * from added
       on conflict (id) do update set runs = old.runs + excluded.runs, quiet_runs = old.quiet_runs + excluded.quiet_runs,
         imported_runs = old.imported_runs + excluded.imported_runs, occurrences = old.occurrences + excluded.occurrences,
         first_at = least(old.first_at, excluded.first_at), last_at = greatest(old.last_at, excluded.last_at)
       returning id, runs - imported_runs as runs, quiet_runs
     )
     select id, tool, pattern, f.runs from of_fleet f join added using (id)
     where added.runs > added.imported_runs and f.runs >= $2 and f.quiet_runs < $2 and f.runs > f.quiet_runs`,
    [json(rows.map((row, n) => ({ n, ...row }))), RECURRING_RUNS],
  );
  await raise(
    sql,
    sums.map(({ id, tool, pattern, runs }) => failureAlert({ failureId: id, tool, pattern, runs })),
  );
}

/** The ids of the failures that the runs have met. */
export async function failuresOfRuns(sql: Sql, runIds: string[]): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    "select distinct failure_id as id from analytics_run_failures where run_id = any($1)",
    [runIds],
  );
  return rows.map(({ id }) => id);
}

/** Works out every owner's sums of these failures again. */
export async function recountOwners(sql: Sql, failureIds: string[]): Promise<void> {
  if (failureIds.length === 0) return;
  await lockSums(sql);
  await sql.query("delete from analytics_owner_failures where failure_id = any($1)", [failureIds]);
  await sql.query(
    `insert into analytics_owner_failures
     select owner, failure_id, count(*), sum(occurrences), min(first_at), max(last_at)
     from analytics_run_failures join analytics_runs using (run_id)
     where failure_id = any($1) and owner is not null group by 1, 2`,
    [failureIds],
  );
}

/** For runs whose owner has changed after their first step. */
export async function recountOwnersOf(sql: Sql, runIds: string[]): Promise<void> {
  if (runIds.length > 0) await recountOwners(sql, await failuresOfRuns(sql, runIds));
}

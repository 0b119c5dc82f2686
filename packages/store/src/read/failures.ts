import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { type LabelFilter, matching } from "./filter.ts";
import type { Offsets } from "./offsets.ts";

const UNDEFINED_TABLE = "42P01";
const LATEST_RUNS = 3;

/** The analytics service owns these tables, and dropping them is how it is made to start over. */
function found<Row>(sql: Sql, text: string, parameters?: unknown[]): Promise<Row[]> {
  return select<Row>(sql, text, parameters).catch((error) =>
    error.code === UNDEFINED_TABLE ? [] : Promise.reject(error),
  );
}

/** How far analytics has read each topic that it reads. Empty if it has never run. */
export async function readAnalyticsOffsets(sql: Sql): Promise<Offsets> {
  const rows = await found<{ topic: string; next: number[] }>(
    sql,
    "select topic, json_agg(next order by partition) as next from analytics_offsets group by topic",
  );
  return Object.fromEntries(rows.map((row) => [row.topic, row.next]));
}

export interface RecurringFailure {
  id: string;
  tool: string;
  pattern: string;
  runs: number;
  occurrences: number;
  lastAt: Date;
  reminded: number;
  delivered: number;
  cameBack: number;
  /** The last few runs that met it, the latest first. */
  latestRuns: string[];
}

/** A condition on a table's `run_id`. Its values are added to `parameters`. */
function ofRunsWith(labels: LabelFilter, parameters: unknown[]): string {
  if (Object.keys(labels).length === 0) return "true";
  return `run_id in (select id from run_summaries where ${matching({ labels }, parameters)})`;
}

/** The failures that the fleet has met more than once, those of the most runs first. Counts are of runs with the labels. */
export function readFailures(
  sql: Sql,
  labels: LabelFilter,
  limit: number,
  after?: [runs: number, id: string],
): Promise<RecurringFailure[]> {
  const parameters: unknown[] = [limit, ...(after ?? [])];
  const isChosen = ofRunsWith(labels, parameters);
  // The sums over the whole fleet are kept ready.
  const sums =
    Object.keys(labels).length === 0
      ? "select id, tool, pattern, runs, occurrences, last_at from analytics_failures where occurrences > 1"
      : `select f.id, tool, pattern, count(*)::int as runs, sum(r.occurrences) as occurrences, max(r.last_at) as last_at
         from analytics_run_failures r join analytics_failures f on f.id = failure_id
         where f.occurrences > 1 and ${isChosen} group by f.id, tool, pattern`;
  return found(
    sql,
    // The reminders of the whole page are counted in one pass, so that the runs which count are looked up only once.
    `with page as (
       select * from (${sums}) sums ${after ? "where (runs, id) < ($2::int, $3)" : ""} order by runs desc, id desc limit $1)
     select page.*, coalesce(reminded, 0) as reminded, coalesce(delivered, 0) as delivered,
       coalesce(came_back, 0) as came_back, array(
       select run_id from analytics_run_failures where failure_id = page.id and ${isChosen}
       order by last_at desc, run_id desc limit ${LATEST_RUNS}) as latest_runs
     from page left join (
       select failure_id, count(*) as reminded, count(delivered_step_id) as delivered,
         count(came_back_step) filter (where delivered_step_id is not null) as came_back
       from analytics_reminders where failure_id = any(array(select id from page)) and ${isChosen} group by 1
     ) reminders on failure_id = page.id
     order by runs desc, id desc`,
    parameters,
  );
}

export interface FailureInRun {
  runId: string;
  title: string | null;
  call: string;
  error: string;
  occurrences: number;
  firstStep: number;
  lastAt: Date;
}

/** The runs that met a failure, the latest first. */
export function readRunsWithFailure(
  sql: Sql,
  id: string,
  labels: LabelFilter,
  limit: number,
  after?: [string, string],
): Promise<FailureInRun[]> {
  const parameters: unknown[] = [id, limit, ...(after ?? [])];
  return found(
    sql,
    `select run_id, (select title from runs where id = run_id), call, error, occurrences, first_step, last_at
     from bi_run_failures where failure_id = $1 ${after ? "and (last_at, run_id) < ($3::timestamptz, $4)" : ""}
       and ${ofRunsWith(labels, parameters)}
     order by last_at desc, run_id desc limit $2`,
    parameters,
  );
}

export interface Loop {
  id: string;
  runId: string;
  title: string | null;
  call: string;
  error: string | null;
  repeats: number;
  firstStep: number;
  lastStep: number;
  lastAt: Date;
  ongoing: boolean;
}

/** The latest first. */
export function readLoops(
  sql: Sql,
  labels: LabelFilter,
  limit: number,
  after?: [string, string, string],
): Promise<Loop[]> {
  const parameters: unknown[] = [limit, ...(after ?? [])];
  return found(
    sql,
    `select loop_id as id, run_id, (select title from runs where id = run_id), call, error, repeats, first_step,
       last_step, last_at, ongoing
     from bi_loops where ${ofRunsWith(labels, parameters)}
       ${after ? "and (last_at, run_id, loop_id) < ($2::timestamptz, $3, $4)" : ""}
     order by last_at desc, run_id desc, loop_id desc limit $1`,
    parameters,
  );
}

/** The runs that are in a loop now. */
export async function readLoopingRuns(sql: Sql): Promise<string[]> {
  const rows = await found<{ runId: string }>(sql, "select distinct run_id from bi_loops where ongoing");
  return rows.map((row) => row.runId);
}

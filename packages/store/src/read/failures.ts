import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import type { Offsets } from "./offsets.ts";

const UNDEFINED_TABLE = "42P01";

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
}

/** The failures met by the most runs first. */
export function readFailures(
  sql: Sql,
  limit: number,
  after?: [runs: number, id: string],
): Promise<RecurringFailure[]> {
  return found(
    sql,
    `select failure_id as id, tool, pattern, runs, occurrences, last_at, reminded, delivered, came_back from bi_failures
     where occurrences > 1 ${after ? "and (runs, failure_id) < ($2::int, $3)" : ""}
     order by runs desc, failure_id desc limit $1`,
    [limit, ...(after ?? [])],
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
  limit: number,
  after?: [string, string],
): Promise<FailureInRun[]> {
  return found(
    sql,
    `select run_id, (select title from runs where id = run_id), call, error, occurrences, first_step, last_at
     from bi_run_failures where failure_id = $1 ${after ? "and (last_at, run_id) < ($3::timestamptz, $4)" : ""}
     order by last_at desc, run_id desc limit $2`,
    [id, limit, ...(after ?? [])],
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
export function readLoops(sql: Sql, limit: number, after?: [string, string, string]): Promise<Loop[]> {
  return found(
    sql,
    `select loop_id as id, run_id, (select title from runs where id = run_id), call, error, repeats, first_step,
       last_step, last_at, ongoing
     from bi_loops ${after ? "where (last_at, run_id, loop_id) < ($2::timestamptz, $3, $4)" : ""}
     order by last_at desc, run_id desc, loop_id desc limit $1`,
    [limit, ...(after ?? [])],
  );
}

/** The runs that are in a loop now. */
export async function readLoopingRuns(sql: Sql): Promise<string[]> {
  const rows = await found<{ runId: string }>(sql, "select distinct run_id from bi_loops where ongoing");
  return rows.map((row) => row.runId);
}

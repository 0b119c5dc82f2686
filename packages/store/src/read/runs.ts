import { PASSING_CAUSES } from "@onbook/memory";
import type { Origin, Verdict } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { matching, type RunFilter } from "./filter.ts";

export type Attention = "looping" | "failing" | "over-budget" | "memory-failing";

/** A row of `run_summaries`. It counts verdicts of the live generation by kind. */
export interface RunSummary extends Record<Verdict, number> {
  id: string;
  title: string;
  origin: Origin | null;
  team: string | null;
  taskKey: string | null;
  parentId: string | null;
  forkedFromRun: string | null;
  model: string | null;
  labels: Record<string, string>;
  startedAt: Date;
  lastAt: Date;
  endedAt: Date | null;
  endReason: string | null;
  reward: number | null;
  muted: boolean;
  imported: boolean;
  steps: number;
  observed: number;
  failures: number;
  failing: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
  covered: number;
  lastVerdict: Verdict | null;
  lastReason: string | null;
  memoryTokens: number;
  /** Null if any review's price is unknown. */
  memoryCostUsd: number | null;
  /** The view knows nothing of loops, which `withLoops` adds. */
  attention: Attention[];
}

export interface RunDetail extends RunSummary {
  task: string | null;
  policy: string | null;
  /** `live` first. */
  generations: string[];
}

/** Runs a query for rows of `run_summaries`, and leaves out their owner, which may be a token's fingerprint. */
export async function selectSummaries<Run extends RunSummary>(
  sql: Sql,
  text: string,
  parameters: unknown[],
): Promise<Run[]> {
  const rows = await select<RunSummary & { owner: unknown }>(sql, text, parameters);
  return rows.map(({ owner: _, ...run }) => run as Run);
}

export function readRuns(
  sql: Sql,
  filter: RunFilter,
  limit: number,
  after?: [string, string],
): Promise<RunSummary[]> {
  const parameters: unknown[] = [limit, ...(after ?? [])];
  return selectSummaries(
    sql,
    `select * from run_summaries
     where ${after ? "(last_at, id) < ($2::timestamptz, $3) and" : ""} ${matching(filter, parameters)}
     order by last_at desc, id desc limit $1`,
    parameters,
  );
}

export async function readRun(sql: Sql, id: string): Promise<RunDetail | undefined> {
  const [run] = await selectSummaries<RunDetail>(
    sql,
    `select s.*, r.task, r.policy, 'live'::text || array(
       select generation from banks where run_id = $1 and generation <> 'live' order by requested_at) as generations
     from run_summaries s join runs r using (id) where id = $1`,
    [id],
  );
  return run;
}

export interface Progress {
  id: string;
  /** How many steps are to be reviewed in the generation. */
  observed: number;
  covered: number;
  /** Every one of them has its verdict, and the bank has all of their edits. */
  settled: boolean;
  reminders: number;
  failed: number;
  /** Once it is settled: steps of its import or replay that were given up for a cause that passes, as 0.1.0 did. */
  missed: number;
}

/** Unknown and forgotten runs are left out. */
export function readProgress(sql: Sql, ids: string[], generation: string): Promise<Progress[]> {
  return sql.query(
    `select r.id, w.observed, coalesce(b.covered, 0) as covered, coalesce(b.reminded, 0) as reminders,
       coalesce(b.failed, 0) as failed,
       case when b.covered >= w.observed then (
         select count(*) from reviews v
         where run_id = r.id and generation = $2 and last_step <= b.target and reason_code = any($3)
           -- An import's step is no longer missed once a replay has reviewed it.
           and ($2 <> 'live' or not exists (select from banks other join reviews again using (run_id, generation)
             where run_id = r.id and again.last_step = v.last_step and (again.reason_code = any($3)) is not true))
       ) else 0 end as missed,
       coalesce(b.covered, 0) >= w.observed and coalesce(b.sequence, 0) <= (
         select coalesce(max(sequence), 0) from mutations where run_id = r.id and generation = $2) as settled
     from runs r left join banks b on b.run_id = r.id and b.generation = $2,
       lateral (select case when $2 = 'live' then r.observed else coalesce(b.target, 0) end as observed) w
     where r.id = any($1)`,
    [ids, generation, PASSING_CAUSES],
  );
}

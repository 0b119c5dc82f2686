import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** How the gateways have fared lately with the calls of one label. */
export interface LabelCalls {
  /** KEY=VALUE, or empty for calls with no label. */
  label: string;
  unreadableCalls: number;
  /** Runs by proxy that have had time for a second step. */
  runs: number;
  oneStepRuns: number;
}

const RECENT = "interval '10 minutes'";
/** A run whose only step is newer than this may be waiting for its first tool. */
const TIME_FOR_A_STEP = "interval '15 seconds'";
const NEWEST_RUNS = 2000;
const MOST_LABELS = 20;

export async function addUnreadableCalls(sql: Sql, counts: ReadonlyMap<string, number>): Promise<void> {
  await sql.query(
    `with pruned as (delete from unreadable_calls where minute < now() - 2 * ${RECENT})
     insert into unreadable_calls
     select date_trunc('minute', now()), * from unnest($1::text[], $2::bigint[]) order by 2
     on conflict (minute, label) do update set calls = unreadable_calls.calls + excluded.calls`,
    [[...counts.keys()], [...counts.values()]],
  );
}

/** The labels with unreadable calls or mostly one-step runs in the last ten minutes, the worst first. */
export function readLabelCalls(sql: Sql, now: number): Promise<LabelCalls[]> {
  return select(
    sql,
    `with recent as (
       select labels, observed, last_at from runs
       where last_at > $1::timestamptz - ${RECENT} and origin = 'gateway' order by last_at desc limit ${NEWEST_RUNS}
     ), made as (
       select coalesce(key || '=' || value, '') as label, count(*) as runs, count(*) filter (where observed = 1) as one_step
       from recent left join lateral jsonb_each_text(labels) on true
       where observed > 1 or last_at < $1::timestamptz - ${TIME_FOR_A_STEP} group by 1
     ), unreadable as (
       select label, sum(calls)::bigint as calls from unreadable_calls where minute > now() - ${RECENT} group by label
     )
     select label, coalesce(calls, 0) as unreadable_calls, coalesce(runs, 0) as runs, coalesce(one_step, 0) as one_step_runs
     from made full join unreadable using (label) where calls > 0 or one_step * 2 > runs
     order by coalesce(calls, 0) + coalesce(one_step, 0) desc, label limit ${MOST_LABELS}`,
    [new Date(now)],
  );
}

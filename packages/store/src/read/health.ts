import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { IS_LIVE, needsAttention } from "./ranking.ts";

/** How reviewing stands, for runs that are not imported. */
export interface Reviewing {
  liveRuns: number;
  attentionRuns: number;
  /** Steps without a verdict, in runs that are live or were lately, and the time of the oldest. */
  waitingSteps: number;
  waitingSince: Date | null;
  /** Of the runs active in the last five minutes, those whose newest review happened, and those whose did not. */
  reviewedRuns: number;
  troubledRuns: number;
  /** The commonest reason among the latter. */
  trouble: string | null;
  /** Verdicts of any kind in the last two to three minutes. */
  recentVerdicts: number;
  /** Steps of imports and replays that wait for their review. */
  backlogSteps: number;
  /** Of the last day and not resent, counted up to 1,000. */
  deadLetters: number;
}

export async function readReviewing(sql: Sql, now: number, looping: string[]): Promise<Reviewing> {
  const [row] = await select<Reviewing>(
    sql,
    `with active as materialized (
       select id, last_at, ended_at, imported, observed, covered, attention, last_verdict, last_reason from run_summaries
       where ${IS_LIVE} or (not imported and last_at > $1::timestamptz - interval '15 minutes')),
     lately as (
       select last_reason, (select trouble from banks where run_id = active.id and generation = 'live') from active
       where last_verdict is not null and last_at > $1::timestamptz - interval '5 minutes')
     select count(*) filter (where ended_at is null) as live_runs,
       count(*) filter (where ${needsAttention("$2")}) as attention_runs,
       coalesce(sum(observed - covered) filter (where observed > covered), 0) as waiting_steps,
       min(case when observed > covered then
         (select at from steps where run_id = active.id and number = covered + 1 and not imported) end) as waiting_since,
       (select count(*) from lately where trouble is null) as reviewed_runs,
       (select count(trouble) from lately) as troubled_runs,
       (select mode() within group (order by last_reason) from lately where trouble is not null) as trouble,
       (select coalesce(sum(value), 0) from activity
        where seconds = 60 and start > $1::timestamptz - interval '3 minutes' and start <= $1
          and measure in ('calls', 'skipped')) as recent_verdicts,
       (select coalesce(sum(target - covered), 0) from banks where covered < target) as backlog_steps,
       (select count(*) from (select from dead_letters d where at > $1::timestamptz - interval '1 day' and not exists (
          select from resends where (topic, partition, log_offset) = (d.topic, d.partition, d.log_offset))
        limit 1000) open) as dead_letters
     from active`,
    [new Date(now), looping],
  );
  return row as Reviewing;
}

export interface GatewayReport {
  id: string;
  spoolEvents: number;
  spoolBytes: number;
  droppedEvents: number;
  /** Why its spool cannot be written, if so. */
  diskFault: string | null;
  seenAt: Date;
  /** Whether it has reported in the last 15 seconds. */
  running: boolean;
}

/** The gateways that run, and those that stopped in the last day with events spooled or dropped. */
export function readGateways(sql: Sql): Promise<GatewayReport[]> {
  return select(
    sql,
    `select id, spool_events, spool_bytes, dropped_events, disk_fault, seen_at, running
     from gateways, lateral (select seen_at > now() - interval '15 seconds' as running) r
     where running or (spool_events + dropped_events > 0 and seen_at > now() - interval '1 day')
     order by running desc, id limit 200`,
  );
}

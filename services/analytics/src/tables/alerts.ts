import { insert, type Sql } from "@onbook/store";
import type { Alert } from "../alert.ts";

/** In this many runs, a failure is recurring. */
export const RECURRING_RUNS = 3;

export function raise(sql: Sql, alerts: Alert[]): Promise<void> {
  const rows = alerts.map((alert) => ({
    id: alert.id,
    run_id: alert.type === "loop" ? alert.runId : null,
    failure_id: alert.type === "loop" ? null : alert.failureId,
    body: alert,
  }));
  return insert(sql, "analytics_alerts", rows);
}

/**
 * The alert that has been due longest, kept from other instances for a minute.
 * Partitions are refilled at their own pace, so only after all of history is it known whether a failure is news.
 */
export async function claimAlert(sql: Sql): Promise<Alert | null> {
  const [claimed] = await sql.query<{ body: Alert; stale: boolean }>(
    `update analytics_alerts a set due_at = now() + interval '1 minute' where id = (
       select id from analytics_alerts
       where due_at <= now() and (failure_id is null
         or not exists (select from analytics_offsets where topic = 'agent.steps' and next < history))
       order by due_at limit 1 for update skip locked)
     returning body, exists (select from analytics_failures where id = a.failure_id and quiet_runs >= $1) as stale`,
    [RECURRING_RUNS],
  );
  if (!claimed?.stale) return claimed?.body ?? null;
  await settleAlert(sql, claimed.body.id);
  return claimAlert(sql);
}

/** The labels of a loop's run, or those that all of a failure's runs share, leaving out imports. */
export async function labelsOf(sql: Sql, alert: Alert): Promise<Record<string, string>> {
  const runs =
    alert.type === "loop"
      ? "select $1::text"
      : "select run_id from analytics_run_failures where failure_id = $1 and not imported";
  const shared = await sql.query<{ key: string; value: string }>(
    `with concerned as (select labels from analytics_runs where run_id in (${runs}))
     select key, value from concerned, jsonb_each_text(labels)
     group by key, value having count(*) = (select count(*) from concerned) order by key`,
    [alert.type === "loop" ? alert.runId : alert.failureId],
  );
  return Object.fromEntries(shared.map(({ key, value }) => [key, value]));
}

export async function settleAlert(sql: Sql, id: string): Promise<void> {
  await sql.query("update analytics_alerts set due_at = null where id = $1", [id]);
}

/** Returns the seconds until the next attempt: 1 at first, doubling up to five minutes. */
export async function postponeAlert(sql: Sql, id: string): Promise<number> {
  const [row] = await sql.query<{ seconds: number }>(
    `update analytics_alerts
     set attempts = attempts + 1, due_at = now() + least(2 ^ least(attempts, 9), 300) * interval '1 second'
     where id = $1 returning extract(epoch from due_at - now()) as seconds`,
    [id],
  );
  return row?.seconds ?? 0;
}

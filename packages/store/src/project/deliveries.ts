import type { TopicEvents } from "@onbook/schemas";
import { insert, instant, json, replacing } from "../values.ts";
import { keyOf, type Target } from "./target.ts";

/** Writes a batch of `agent.deliveries`. Of a reminder's deliveries the first counts, and likewise of its expiries. */
export async function projectDeliveries(
  { sql, tally }: Target,
  events: TopicEvents["agent.deliveries"][],
): Promise<void> {
  const delivered = new Map<string, object>();
  const expired = new Map<string, object>();
  for (const event of events.toReversed()) {
    const key = keyOf(event.runId, event.reviewId);
    const ids = { run_id: event.runId, review_id: event.reviewId };
    const at = instant(event.at);
    if (event.type === "ReminderExpired") expired.set(key, { ...ids, expired_at: at, reason: event.reason });
    else delivered.set(key, { ...ids, delivered_at: at, step_id: event.stepId, placement: event.placement });
  }

  await insert(
    sql,
    "deliveries",
    [...expired.values()],
    `(run_id, review_id) do update set ${replacing(["expired_at", "reason"])} where deliveries.expired_at is null`,
  );
  if (delivered.size === 0) return;
  const firsts = await sql.query<{ delivered_at: Date }>(
    `insert into deliveries select * from json_populate_recordset(null::deliveries, $1::json)
     on conflict (run_id, review_id) do update set ${replacing(["delivered_at", "step_id", "placement"])}
     where deliveries.delivered_at is null
     returning delivered_at`,
    [json([...delivered.values()])],
  );
  for (const first of firsts) tally.add("delivered", first.delivered_at.getTime());
}

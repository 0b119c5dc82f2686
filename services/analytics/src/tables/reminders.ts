import type { OnbookEvent } from "@onbook/client";
import { insert, instant, json, replacing, type Sql } from "@onbook/store";
import { type Occurrence, subjectOf } from "../find/subject.ts";

/** A reminder is set against this many of the failures before it. */
const LOOK_BACK = 100;

/** Writes reviews that reminded, or deliveries. A reminder's first delivery is the one that counts. */
export async function recordReminders(sql: Sql, events: OnbookEvent[]): Promise<void> {
  const reviews = new Map<string, { run_id: string; step: number } & Record<string, unknown>>();
  const deliveries = new Map<string, { run_id: string } & Record<string, unknown>>();
  for (const event of events.toReversed()) {
    if (!("reviewId" in event)) continue;
    const key = `${event.runId}\n${event.reviewId}`;
    const row = { run_id: event.runId, review_id: event.reviewId };
    if (event.type === "ReminderDelivered") deliveries.set(key, { ...row, delivered_step_id: event.stepId });
    if (event.type !== "ReviewCompleted") continue;
    reviews.set(key, { ...row, step: event.lastStep, at: instant(event.at), reminder: event.reminder });
  }
  const once = (...columns: string[]): string =>
    `(run_id, review_id) do update set ${replacing(columns)} where analytics_reminders.${columns[0]} is null`;
  await insert(sql, "analytics_reminders", [...reviews.values()], once("step", "at", "reminder"));
  await insert(sql, "analytics_reminders", [...deliveries.values()], once("delivered_step_id"));
  await assessReminders(sql, [...reviews.values(), ...deliveries.values()]);
}

/**
 * Works out again what these runs' reminders are about, from the given step on, and whether that came back.
 * Topics are read at their own pace, so a reminder may be here before the failure that it speaks of.
 */
export async function assessReminders(sql: Sql, changes: { run_id: string; step?: number }[]): Promise<void> {
  if (changes.length === 0) return;
  const reminders = await sql.query<{
    run_id: string;
    review_id: string;
    reminder: string;
    seen: Occurrence[];
  }>(
    `select r.run_id, review_id, reminder, (
       select coalesce(json_agg(o), '[]') from (
         select failure_id, call, error from analytics_occurrences where run_id = r.run_id and step <= r.step
         order by step desc, failure_id limit ${LOOK_BACK}) o) as seen
     from (select run_id, min(step) as step from json_to_recordset($1::json) as (run_id text, step int) group by 1) c,
       lateral (select * from analytics_reminders where run_id = c.run_id and step >= c.step offset 0) r`,
    [json(changes.map(({ run_id, step }) => ({ run_id, step })))],
  );
  const subjects = reminders.map(({ run_id, review_id, reminder, seen }) => ({
    run_id,
    review_id,
    failure_id: subjectOf(reminder ?? "", seen),
  }));
  const subject = replacing(["failure_id"]);
  await insert(sql, "analytics_reminders", subjects, `(run_id, review_id) do update set ${subject}`);

  // The call that carries a reminder is the first that it can change, and the next step observes the result.
  await sql.query(
    `with found as materialized (
       select run_id, review_id, came_back_step as was, (
         select min(step) from analytics_occurrences where (run_id, failure_id) = (r.run_id, r.failure_id)
           and step > greatest(r.step, (
             select number from analytics_steps where (run_id, id) = (r.run_id, r.delivered_step_id)))) as step
       from analytics_reminders r where run_id = any($1) and failure_id is not null)
     update analytics_reminders r set came_back_step = found.step from found
     where r.run_id = any($1) and (r.run_id, r.review_id) = (found.run_id, found.review_id)
       and found.step is distinct from found.was`,
    [[...new Set(changes.map(({ run_id }) => run_id))]],
  );
}

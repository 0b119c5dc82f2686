import type { Batch, TopicEvents } from "@onbook/client";
import { type Database, json, type Sql } from "@onbook/store";
import type { Teaches } from "../lessons/facts.ts";
import { lessonsCitedBy, recordUses } from "../lessons/uses.ts";
import { forget, forgottenAmong } from "./forget.ts";
import type { Followed } from "./prepare.ts";
import { recordReminders } from "./reminders.ts";
import { recordSteps } from "./steps.ts";

type Logged = Batch<Followed, true>["records"];

const WANTED = ["RunStarted", "StepObserved", "StepActed", "RunEnded", "RunForgotten"];

export function isWanted(event: TopicEvents<true>[Followed]): boolean {
  if (event.type === "CheckCompleted") return lessonsCitedBy(event).length > 0;
  if (event.type === "ReminderDelivered") return !event.objection;
  if (event.type !== "ReviewCompleted") return WANTED.includes(event.type);
  return event.generation === "live" && event.verdict === "reminded";
}

/**
 * Writes what a batch reveals, with its offset: all or nothing. `from` is where the tables were last seen to be.
 * Records that they already hold are passed over, so two instances can do no harm by reading the same partition.
 */
export function record(
  database: Database,
  batch: Batch<Followed, true>,
  from: number,
  alerting: boolean,
  teaches: Teaches = () => false,
): Promise<void> {
  const { topic, partition, next } = batch;
  return database.transaction(async (sql) => {
    // All topics are locked, because a run's rows come from each of them.
    const offsets = await sql.query<{ topic: Followed; next: number; history: number }>(
      `select topic, next, history, set_config('synchronous_commit', 'off', true) from analytics_offsets
       where partition = $1 order by topic for update`,
      [partition],
    );
    const stored = offsets.find((row) => row.topic === topic);
    if (!stored || stored.next < from) throw new Error("the analytics tables have lost rows");
    if (stored.next >= next) return;

    const unseen = batch.records.filter(({ offset, event }) => offset >= stored.next && isWanted(event));
    const alertFrom = alerting ? stored.history : Number.POSITIVE_INFINITY;
    // `onbook forget` returns on this commit, so a crash of Postgres must not bring the text back.
    if (unseen.some(({ event }) => event.type === "RunForgotten"))
      await sql.script("set local synchronous_commit to default");
    // A half that has waited in a table comes back with its text made storable, so all text is made so first.
    await write(sql, topic, JSON.parse(json(unseen)), alertFrom, teaches);
    await sql.query("update analytics_offsets set next = $3 where partition = $1 and topic = $2", [
      partition,
      topic,
      next,
    ]);
  });
}

async function write(
  sql: Sql,
  topic: Followed,
  records: Logged,
  alertFrom: number,
  teaches: Teaches,
): Promise<void> {
  const events = records.map(({ event }) => event);
  const removals = events.filter((event) => event.type === "RunForgotten");
  await forget(sql, removals);
  const forgotten = await forgottenAmong(
    sql,
    events.map(({ runId }) => runId),
  );
  for (const { runId } of removals) forgotten.add(runId);
  const kept = records.filter(({ event }) => !forgotten.has(event.runId));
  if (kept.length === 0) return;
  if (topic === "agent.steps")
    return recordSteps(sql, kept as Batch<"agent.steps">["records"], alertFrom, teaches);
  const said = kept.map(({ event }) => event);
  await recordReminders(
    sql,
    said.filter((event) => event.type === "ReviewCompleted" || event.type === "ReminderDelivered"),
  );
  await recordUses(sql, said);
}

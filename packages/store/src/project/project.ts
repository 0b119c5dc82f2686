import { TOPICS, type Topic, type TopicEvents } from "@onbook/schemas";
import type { Database, Sql } from "../database.ts";
import { prepared, TRANSACTION_BY_KEY } from "../prepared.ts";
import { insert, replacing } from "../values.ts";
import { Tally } from "./activity.ts";
import { projectDeadLetters } from "./dead-letters.ts";
import { projectDeliveries } from "./deliveries.ts";
import { forgetCopies, forgottenAmong } from "./forget.ts";
import { projectLessons } from "./lessons.ts";
import { projectMutations } from "./mutations.ts";
import { restoreNumbers } from "./renumber.ts";
import { projectReviews, tallyReview } from "./reviews.ts";
import { projectSteps } from "./steps.ts";
import type { Logged, Target } from "./target.ts";

/** The records of one topic's partition between two offsets. */
export interface RecordRange {
  topic: Topic;
  from: number;
  next: number;
  records: Logged<TopicEvents[Topic]>[];
}

type Position = { topic: Topic; next: number; hasGaps: boolean };

const LOCK = prepared(
  `select topic, next, has_gaps as "hasGaps" from offsets where partition = $1 order by topic for update`,
);

/** The tables are behind the point that a projector has read from, as after a restore or a rebuild. */
export class GapError extends Error {
  override readonly name: string = "GapError";
}

/**
 * Writes ranges of one partition, at most one a topic, with their offsets: all or nothing. Records that the tables
 * already hold are passed over, so two projectors can do no harm by reading the same partition.
 */
export function project(database: Database, partition: number, ranges: RecordRange[]): Promise<void> {
  return database.transaction(async (sql) => {
    const runIds = ranges.flatMap(({ records }) => records.map(({ event }) => event.runId));
    const hasOrder = ranges.some(({ records }) => records.some(({ event }) => "operator" in event));
    const { stored, forgotten } = await lock(sql, partition, runIds, hasOrder);
    const unseen = ranges.flatMap((range) => {
      const next = stored.get(range.topic)?.next ?? 0;
      if (next < range.from) {
        throw new GapError(`The tables hold ${range.topic}/${partition} to ${next}, not ${range.from}.`);
      }
      const records = range.records.filter((record) => record.offset >= next);
      const hasGaps = stored.get(range.topic)?.hasGaps || records.length < range.next - next;
      return next < range.next ? [{ ...range, records, hasGaps }] : [];
    });

    const target = { sql, partition, tally: new Tally() };
    await write(target, unseen, forgotten);
    const steps = unseen.find(({ topic }) => topic === "agent.steps") ?? stored.get("agent.steps");
    if (steps?.hasGaps) await restoreNumbers(sql, runIds, steps.next);
    const offsets = unseen.map(({ topic, next, hasGaps }) => ({ topic, partition, next, has_gaps: hasGaps }));
    await Promise.all([
      target.tally.write(sql, partition),
      insert(sql, "offsets", offsets, `(partition, topic) do update set ${replacing(["next", "has_gaps"])}`),
    ]);
  });
}

/**
 * Takes the partition in all topics at once, because a run's rows come from several of them.
 * A commit that a crash of Postgres loses takes its offsets with it, so most do not wait for the disk. One with
 * an operator's order does: the console confirms it and gateways obey it as soon as it shows, and it must not lapse.
 */
async function lock(
  sql: Sql,
  partition: number,
  runIds: string[],
  hasOrder: boolean,
): Promise<{ stored: Map<Topic, Position>; forgotten: Set<string> }> {
  const [, rows, forgotten] = await Promise.all([
    sql.script(hasOrder ? TRANSACTION_BY_KEY : `${TRANSACTION_BY_KEY}; set local synchronous_commit = off`),
    sql.query<Position>(LOCK, [partition]),
    forgottenAmong(sql, runIds),
  ]);
  const stored = new Map(rows.map((row) => [row.topic, row]));
  if (TOPICS.every((topic) => stored.has(topic))) return { stored, forgotten };
  await insert(
    sql,
    "offsets",
    TOPICS.map((topic) => ({ topic, partition })),
  );
  return lock(sql, partition, runIds, hasOrder);
}

async function write(target: Target, ranges: RecordRange[], forgotten: Set<string>): Promise<void> {
  const all = <T extends Topic>(topic: T): Logged<TopicEvents[T]>[] =>
    (ranges.find((range) => range.topic === topic)?.records ?? []) as Logged<TopicEvents[T]>[];
  const kept = <T extends Topic>(topic: T): Logged<TopicEvents[T]>[] =>
    all(topic).filter(
      ({ event }) =>
        event.type === "ModeSwitched" || event.type === "TokenAssigned" || !forgotten.has(event.runId),
    );
  const events = <T extends Topic>(topic: T): TopicEvents[T][] => kept(topic).map(({ event }) => event);

  for (const { event } of all("memory.reviews")) tallyReview(target.tally.withTeam(event.team), event);
  await projectMutations(target, events("memory.mutations"));
  await projectReviews(target, events("memory.reviews"));
  await projectDeliveries(target, events("agent.deliveries"));
  await projectDeadLetters(target, events("onbook.dead-letters"));
  // A lesson is no run, even if a forgotten run had the same id.
  await projectLessons(
    target.sql,
    all("memory.lessons").map(({ event }) => event),
  );
  // Last, because it may forget a run that the others have just written.
  await projectSteps(target, kept("agent.steps"));
  await forgetCopies(target.sql, [...events("agent.steps"), ...events("memory.mutations")]);
}

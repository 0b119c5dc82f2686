import { type Database, insert, migrateAgain, type Sql } from "@onbook/store";

export const TOPICS = ["agent.steps", "memory.reviews", "agent.deliveries"] as const;
export type Followed = (typeof TOPICS)[number];

/** For each topic, an offset for each partition. */
export type Offsets = Record<Followed, number[]>;

/** The tables whose rows each belong to one run. */
export const RUN_TABLES = [
  "analytics_runs",
  "analytics_steps",
  "analytics_halves",
  "analytics_occurrences",
  "analytics_run_failures",
  "analytics_loops",
  "analytics_reminders",
  "analytics_alerts",
  "analytics_lesson_runs",
  "analytics_lesson_facts",
  "analytics_lesson_uses",
];
const TABLES = [
  "analytics_offsets",
  "analytics_failures",
  "analytics_owner_failures",
  "analytics_forgotten",
  ...RUN_TABLES,
];

/** How far the tables have got. Null if one is missing, or if they have never been started. */
export async function storedOffsets(sql: Sql): Promise<Offsets | null> {
  if (!(await allExist(sql))) return null;
  const rows = await sql.query<{ topic: Followed; next: number }>(
    "select topic, next from analytics_offsets order by partition",
  );
  const of = (topic: Followed): number[] => rows.filter((row) => row.topic === topic).map((row) => row.next);
  return rows.length === 0
    ? null
    : (Object.fromEntries(TOPICS.map((topic) => [topic, of(topic)])) as Offsets);
}

export function isBeyond(offsets: Offsets, limits: Offsets): boolean {
  return TOPICS.some((topic) =>
    offsets[topic].some((next, partition) => next > (limits[topic][partition] ?? 0)),
  );
}

/** Leaves the tables fit to go on from: as they are, or empty if one is lost or they come from another log. */
export function prepareTables(database: Database, endsNow: () => Promise<Offsets>): Promise<void> {
  const fits = async (stored: Offsets | null): Promise<boolean> => {
    if (!stored) return false;
    const ends = await endsNow();
    return TOPICS.every((topic) => stored[topic].length === ends[topic].length) && !isBeyond(stored, ends);
  };
  return database.transaction(async (sql) => {
    await sql.query("select pg_advisory_xact_lock(hashtext($1))", [`onbook migrate ${database.schema}`]);
    if (await fits(await storedOffsets(sql))) return;

    // Emptying keeps users' own views and grants, which dropping cannot.
    if (await allExist(sql)) await sql.script(`truncate ${TABLES.join(", ")}`);
    else {
      // With the whole schema gone, this would get in the way of the migration that is about to make it anew.
      await sql.query("select from migrations");
      await sql.script(`drop table if exists ${TABLES.join(", ")} cascade`);
      await migrateAgain(sql, "analytics");
    }
    const ends = await endsNow();
    const rows = TOPICS.flatMap((topic) =>
      ends[topic].map((history, partition) => ({ topic, partition, history })),
    );
    await insert(sql, "analytics_offsets", rows);
  });
}

async function allExist(sql: Sql): Promise<boolean> {
  const missing = await sql.query("select from unnest($1::text[]) name where to_regclass(name) is null", [
    TABLES,
  ]);
  return missing.length === 0;
}

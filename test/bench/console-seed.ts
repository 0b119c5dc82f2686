import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Database } from "@onbook/store";

/** Fills the tables with a made-up fleet, unless an earlier benchmark kept one there. Gives the time of its newest step. */
export async function seedFleet(database: Database, runs: number, steps: number): Promise<number> {
  if ((await database.query("select from runs limit 1")).length === 0) await fill(database, runs, steps);
  const [found] = await database.query<{ newest: Date | null }>(
    "select max(at) as newest from steps where run_id = 'run-0'",
  );
  // A crash of Postgres empties unlogged tables.
  if (!found?.newest)
    throw new Error(`The fleet in ${database.schema} has lost its steps. Drop that schema.`);
  return found.newest.getTime();
}

async function fill(database: Database, runs: number, steps: number): Promise<void> {
  const seed = await readFile(join(import.meta.dirname, "console-seed.sql"), "utf8");
  await database.transaction((sql) =>
    sql.script(seed.replaceAll(":runs", String(runs)).replaceAll(":steps", String(steps))),
  );
  const tables = await database.query<{ name: string }>(
    "select tablename as name from pg_tables where schemaname = $1",
    [database.schema],
  );
  // As autovacuum would have left them.
  await database.script(`vacuum analyze ${tables.map(({ name }) => name).join(", ")}`);
}

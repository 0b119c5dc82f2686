import { readdir, stat, truncate } from "node:fs/promises";
import { join } from "node:path";
import type { Database, Sql } from "./database.ts";

/** Postgres gives lower ids to its own objects. */
const FIRST_USER_OID = 16384;

/**
 * Leaves no byte of any deleted row in PGlite's folder. Postgres would keep them in its tables and indexes, in the
 * planner's statistics and in its write-ahead log. Every table is written anew, and other queries run in between.
 */
export async function scrubPglite(database: Database, folder: string): Promise<void> {
  const tables = await database.query<{ name: string }>(
    `select oid::regclass::text as name from pg_class where relkind = 'r' and oid >= ${FIRST_USER_OID}`,
  );
  for (const { name } of tables) await database.script(`vacuum full ${name}`);
  await database.script(`delete from pg_statistic where starelid >= ${FIRST_USER_OID}`);
  await database.script("vacuum full pg_statistic");
  for (const { name } of tables) await database.script(`analyze ${name}`);
  // The transaction keeps other queries away while files are changed.
  await database.transaction(async (sql) => {
    await replaceWriteAheadLog(sql, folder);
    await emptyOrphans(sql, folder);
  });
}

/** Postgres reuses old segments by renaming them, so even the present one and later ones may hold old rows. */
async function replaceWriteAheadLog(sql: Sql, folder: string): Promise<void> {
  await sql.script("set local wal_recycle = off; checkpoint");
  const [present] = await sql.query<{ name: string }>(
    "select pg_walfile_name(pg_current_wal_insert_lsn()) as name",
  );
  for (const name of await readdir(join(folder, "pg_wal"))) {
    if (!present || !/^[\dA-F]{24}$/.test(name) || name <= present.name) continue;
    const path = join(folder, "pg_wal", name);
    const { size } = await stat(path);
    await truncate(path, 0);
    await truncate(path, size);
  }
  await sql.script("select pg_switch_wal(); checkpoint");
}

/** A table that was being written when the process was killed leaves a file that Postgres never removes. */
async function emptyOrphans(sql: Sql, folder: string): Promise<void> {
  const rows = await sql.query<{ path: string }>(
    "select pg_relation_filepath(oid) as path from pg_class where pg_relation_filepath(oid) like 'base/%'",
  );
  const used = new Set(rows.map(({ path }) => path));
  const [, databaseId = ""] = rows[0]?.path.split("/") ?? [];
  for (const name of await readdir(join(folder, "base", databaseId))) {
    const node = /^\d+/.exec(name)?.[0];
    if (node && !used.has(`base/${databaseId}/${node}`))
      await truncate(join(folder, "base", databaseId, name));
  }
}

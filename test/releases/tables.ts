import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";

const MIGRATIONS = join(import.meta.dirname, "../../packages/store/migrations");

/** Every row of every table, the record of applied migrations and their checksums included. */
export type Rows = Record<string, Record<string, unknown>[]>;

async function within<T>(folder: string, work: (database: PGlite) => Promise<T>): Promise<T> {
  const database = await PGlite.create(folder);
  try {
    await database.exec("set search_path = onbook; set timezone = 'UTC'");
    return await work(database);
  } finally {
    await database.close();
  }
}

export function dumpTables(folder: string): Promise<Rows> {
  return within(folder, async (database) => {
    const rows: Rows = {};
    const tables = await database.query(
      "select tablename from pg_tables where schemaname = 'onbook' order by 1",
    );
    for (const { tablename } of tables.rows)
      rows[tablename] = (await database.query(`select to_json(t) from ${tablename} t`)).rows.map(
        (row) => row.to_json,
      );
    return rows;
  });
}

/** Makes the tables as the release that was dumped had them, by running only the migrations that it knew. */
export function restoreTables(folder: string, rows: Rows): Promise<void> {
  const newest = Math.max(...rows.migrations.map(({ version }) => Number(version)));
  const files = readdirSync(MIGRATIONS).filter((file) => Number.parseInt(file, 10) <= newest);
  return within(folder, async (database) => {
    await database.exec(`create table public.kept as table migrations with no data;
      drop schema onbook cascade; create schema onbook;
      create table migrations (like public.kept); drop table public.kept`);
    for (const file of files.sort()) await database.exec(readFileSync(join(MIGRATIONS, file), "utf8"));
    for (const [table, values] of Object.entries(rows)) {
      await database.query(`insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, [
        values,
      ]);
    }
  });
}

/** Each column of the documented views, with its type. */
export function viewColumns(folder: string): Promise<string[]> {
  return within(folder, async (database) => {
    const { rows } = await database.query(
      `select format('%s.%s %s', table_name, column_name, data_type) as name from information_schema.columns
       where table_schema = 'onbook' and table_name like 'bi\\_%' order by 1`,
    );
    return rows.map(({ name }) => name);
  });
}

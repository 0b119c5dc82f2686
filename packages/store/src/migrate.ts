import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { OnbookError } from "@onbook/service";
import Postgrator from "postgrator";
import { type Database, quoted, type Sql } from "./database.ts";

/** The build keeps the folder in the same place relative to this code. */
const FOLDER = join(import.meta.dirname, "../migrations");

/** Brings the schema up to date, all or nothing. Services may start at once. */
export function migrate(database: Database): Promise<void> {
  return database.transaction(async (sql) => {
    await sql.script("set local statement_timeout = 0");
    await sql.query("select pg_advisory_xact_lock(hashtext($1))", [`onbook migrate ${database.schema}`]);
    // Asked first, so that a role which owns the schema needs no right to create others.
    const found = await sql.query("select from pg_namespace where nspname = $1", [database.schema]);
    if (found.length === 0) await sql.script(`create schema ${quoted(database.schema)}`);

    const postgrator = new Postgrator({
      driver: "pg",
      schemaTable: `${database.schema}.migrations`,
      migrationPattern: `${FOLDER.replaceAll("\\", "/").replace(/[*?[\](){}]/g, "\\$&")}/*.sql`,
      newline: "LF",
      execQuery: async (text) => ({ rows: await sql.query(text) }),
      execSqlScript: (text) => sql.script(text),
    });
    const [stored, known] = [await postgrator.getDatabaseVersion(), await postgrator.getMaxVersion()];
    if (stored > known) {
      throw new OnbookError(
        `The tables in schema ${database.schema} are at version ${stored}, and this Onbook knows ${known}. Upgrade it.`,
      );
    }
    await postgrator.migrate();
  });
}

/** Runs the migrations of this name once more, for a service that has dropped what they create. */
export async function migrateAgain(sql: Sql, name: string): Promise<void> {
  const files = (await readdir(FOLDER)).filter((file) => file.endsWith(`.do.${name}.sql`)).sort();
  for (const file of files) await sql.script(await readFile(join(FOLDER, file), "utf8"));
}

// Once Kafka has deleted records, the live tables are the only copy of what those gave. A rebuild keeps such rows.
import { type Database, quoted, type Sql } from "./database.ts";
import type { Difference } from "./digest.ts";
import { forgottenAmong } from "./project/forget.ts";
import { type Offsets, readOffsets } from "./read/offsets.ts";
import { RUN_TABLES, TOTALS } from "./tables.ts";

/** A row of these stays in force however old its event is. */
const LASTING = ["modes", "mode_switches", "team_mode_switches", "token_teams", "forgotten"];

const isOfRun = ({ table }: Difference): boolean => Object.hasOwn(RUN_TABLES, table);

/**
 * The runs that the log no longer gives as the live tables have them, from the differences at equal offsets: those
 * that it has too little of, and forgotten ones whose last records have outlasted their `RunForgotten`.
 */
export async function findIncompleteRuns(live: Sql, found: Difference[]): Promise<string[]> {
  const ofRuns = found.filter(isOfRun);
  const short = ofRuns.filter(({ liveRows, rebuiltRows }) => liveRows > rebuiltRows).map(({ key }) => key);
  const absent = ofRuns.filter(({ liveRows }) => liveRows === 0).map(({ key }) => key);
  return [...new Set([...short, ...(await forgottenAmong(live, absent))])];
}

/** Leaves out the differences that the loss of records explains. */
export function unexplained(found: Difference[], incompleteRuns: string[]): Difference[] {
  const runIds = new Set(incompleteRuns);
  return found.filter((difference) => {
    const { table, key, liveRows, rebuiltRows } = difference;
    if (isOfRun(difference)) return !runIds.has(key);
    return !Object.hasOwn(TOTALS, table) && !(LASTING.includes(table) && liveRows > rebuiltRows);
  });
}

/** Copies the rows to keep, as they are at one moment, to tables `kept_*` in schema `fresh`. Gives the offsets of that moment. */
export function setRowsAside(live: Database, fresh: string, runIds: string[]): Promise<Offsets> {
  return live.transaction(async (sql) => {
    await sql.script("set transaction isolation level repeatable read; set local statement_timeout = 0");
    const offsets = await readOffsets(sql);
    for (const table of [...Object.keys(RUN_TABLES), ...Object.keys(TOTALS), ...LASTING]) {
      const [kept, column] = [`${quoted(fresh)}.kept_${table}`, RUN_TABLES[table]];
      await sql.script(`drop table if exists ${kept}; create table ${kept} (like ${table})`);
      const chosen = column ? `where ${column} in (select unnest($1::text[]))` : "";
      await sql.query(`insert into ${kept} select * from ${table} ${chosen}`, column ? [runIds] : []);
    }
    return offsets;
  });
}

/** Puts the rows that were set aside in the place of the rebuilt ones. `fresh` must be at the offsets of that copy. */
export function restoreRowsSetAside(fresh: Database, runIds: string[]): Promise<void> {
  return fresh.transaction(async (sql) => {
    await sql.script("set local statement_timeout = 0");
    for (const [table, column] of Object.entries(RUN_TABLES))
      await sql.query(`delete from ${table} where ${column} in (select unnest($1::text[]))`, [runIds]);
    for (const table of Object.keys(TOTALS)) await sql.script(`delete from ${table}`);
    for (const table of [...Object.keys(RUN_TABLES), ...Object.keys(TOTALS), ...LASTING])
      await sql.script(
        `insert into ${table} table kept_${table} on conflict do nothing; drop table kept_${table}`,
      );
  });
}

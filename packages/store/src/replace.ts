import { messageOf, OnbookError } from "@onbook/service";
import pRetry from "p-retry";
import { type Database, quoted, type Sql } from "./database.ts";
import { PROJECTED_TABLES, TOTALS, WRITTEN_AHEAD } from "./tables.ts";

export * from "./lost-history.ts";

const TABLES = Object.keys(PROJECTED_TABLES);
const LOCK_NOT_AVAILABLE = "55P03";
const DEADLOCK = "40P01";
const DEPENDENT_OBJECTS = "2BP01";

const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

export async function dropSchema(sql: Sql, schema: string): Promise<void> {
  await sql.script(`drop schema if exists ${quoted(schema)} cascade`);
}

/**
 * Moves the projected tables of schema `fresh` into the place of the live ones, all at once, and drops `fresh`.
 * Views on the tables, users' own included, stay, and so do grants. Other tables are not touched.
 */
export async function replaceTables(live: Database, fresh: string): Promise<void> {
  try {
    // Giving up a lock soon keeps one long query from stalling everything that queues behind the switch.
    await pRetry(() => live.transaction((sql) => move(sql, live.schema, fresh)), {
      retries: 30,
      minTimeout: 200,
      maxTimeout: 2000,
      shouldRetry: ({ error }) => codeOf(error) === LOCK_NOT_AVAILABLE || codeOf(error) === DEADLOCK,
    });
  } catch (error) {
    if (codeOf(error) !== DEPENDENT_OBJECTS) throw error;
    const detail = (error as { detail?: string }).detail ?? messageOf(error);
    throw new OnbookError(
      `The old tables cannot go: ${detail.split("\n")[0]}. Drop that and run onbook rebuild again.`,
    );
  }
}

async function move(sql: Sql, live: string, fresh: string): Promise<void> {
  const old = quoted(`${live}_replaced`);
  await sql.script(`set local lock_timeout = '500ms'; lock table ${TABLES.join(", ")}`);
  const restore = await sql.query<{ statement: string }>(
    `with tables as (select oid, relacl from pg_class where oid = any($1::regclass[]))
     select format('create or replace view %s %s as %s', v.oid::regclass,
       'with (' || array_to_string(v.reloptions, ', ') || ')', pg_get_viewdef(v.oid)) as statement
     from pg_class v where v.relkind = 'v' and v.oid in (
       select ev_class from pg_rewrite join pg_depend on objid = pg_rewrite.oid where refobjid in (select oid from tables))
     union all
     select format('grant %s on %s to %s', privilege_type, oid::regclass,
       case grantee when 0 then 'public' else grantee::regrole::text end)
     from tables, aclexplode(relacl)`,
    [TABLES],
  );
  await sql.script(
    [
      // Under a retention, the log no longer gives the old totals, nor all that has been forgotten.
      ...Object.entries(TOTALS).flatMap(([table, time]) => [
        `delete from ${quoted(fresh)}.${table} where ${time} < (select at from retention_horizon)`,
        `insert into ${quoted(fresh)}.${table} select * from ${table} where ${time} < (select at from retention_horizon)`,
      ]),
      `insert into ${quoted(fresh)}.forgotten select * from forgotten where exists (select from retention_horizon)
       on conflict do nothing`,
      // A reminder that has only just been delivered must still be put back in the agent's next call.
      ...WRITTEN_AHEAD.map(
        (table) => `insert into ${quoted(fresh)}.${table} select * from ${table} t where not exists (
          select from ${quoted(fresh)}.forgotten where hash = encode(sha256(convert_to(t.run_id, 'UTF8')), 'hex')
        ) on conflict do nothing`,
      ),
      `create schema ${old}`,
      ...TABLES.map((table) => `alter table ${table} set schema ${old}`),
      ...TABLES.map((table) => `alter table ${quoted(fresh)}.${table} set schema ${quoted(live)}`),
      ...restore.map((row) => row.statement),
      `drop table ${TABLES.map((table) => `${old}.${table}`).join(", ")}`,
      `drop schema ${old}`,
    ].join(";\n"),
  );
  await dropSchema(sql, fresh);
}

import { type Context, messageOf, OnbookError, setting } from "@onbook/service";
import pg from "pg";
import { z } from "zod";
import { type Database, NUMERIC_TYPES, quoted, type Sql, transact } from "./database.ts";
import { migrate } from "./migrate.ts";
import { withLibpqTls } from "./postgres-tls.ts";
import { preparedName, SESSION_BY_KEY } from "./prepared.ts";
import { TextArray } from "./text-array.ts";
import { storable } from "./values.ts";

export const databaseSettings = z.object({
  database: setting(z.url({ protocol: /^postgres(ql)?$/, error: "must be a postgres:// URL" }).optional(), {
    value: "URL",
    help: "Postgres, as postgres://USER:PASSWORD@HOST/NAME",
  }),
});

const CONNECT_MS = 10_000;

const types = new pg.TypeOverrides();
for (const id of Object.values(NUMERIC_TYPES)) types.setTypeParser(id, Number);

/** Connects to Postgres and brings the schema up to date. */
export async function openPostgres(url: string, schema: string, context: Context): Promise<Database> {
  const database = await open(url, schema, context);
  try {
    await migrate(database);
    return database;
  } catch (error) {
    await database.close();
    throw unusable(url, error);
  }
}

/** Says which Postgres answers, or throws why Onbook could not keep its tables there. It changes nothing. */
export async function checkPostgres(url: string, schema: string, context: Context): Promise<string> {
  const database = await open(url, schema, context);
  const [found] = await database
    .query<{ version: string; role: string; standby: boolean; exists: boolean; allowed: boolean }>(
      `select split_part(current_setting('server_version'), ' ', 1) as version, quote_ident(current_user) as role,
         current_setting('transaction_read_only')::boolean as standby, n.oid is not null as exists,
         coalesce(has_schema_privilege(n.oid, 'create'), has_database_privilege(current_database(), 'create')) as allowed
       from (select) one left join pg_namespace n on nspname = $1`,
      [schema],
    )
    .catch((error) => Promise.reject(unusable(url, error)))
    .finally(() => database.close());
  const { version, role, standby, exists, allowed } = found as NonNullable<typeof found>;
  if (standby) throw new OnbookError("Postgres is read-only. Point --database at the primary.");
  if (!allowed) {
    const cure = exists
      ? `alter schema ${schema} owner to ${role}`
      : `create schema ${schema} authorization ${role}`;
    throw new OnbookError(`Role ${role} may not create Onbook's tables. As an administrator, run: ${cure}`);
  }
  return `Postgres ${version} answers. Schema ${schema} ${exists ? "exists" : "is created on start"}.`;
}

async function open(url: string, schema: string, context: Context): Promise<Database> {
  try {
    return connect(await withLibpqTls(url, process.env, CONNECT_MS), schema, context);
  } catch (error) {
    throw unusable(url, error);
  }
}

function unusable(url: string, error: unknown): OnbookError {
  if (error instanceof OnbookError) return error;
  const { host, pathname } = new URL(url);
  return new OnbookError(
    `Cannot use Postgres at ${host}${pathname} (${messageOf(error)}). Check --database.`,
  );
}

/** The timeout frees the locks of a process that froze. Compiling these short queries costs more than it saves. */
const SESSION = "set idle_in_transaction_session_timeout = '30s'; set jit = off";
/** Where the server has it. With the default, pglz, compression is two fifths of the cost of storing a step. */
export const PREFER_LZ4 = `select set_config(name, 'lz4', false) from pg_settings
  where name = 'default_toast_compression' and 'lz4' = any(enumvals)`;

function connect(url: string, schema: string, context: Context): Database {
  const poolOf = (max: number, setUp: string): pg.Pool =>
    new pg.Pool({
      connectionString: url,
      application_name: "onbook",
      connectionTimeoutMillis: CONNECT_MS,
      keepAlive: true,
      pipeline: true,
      max,
      types,
      async onConnect(client) {
        // A connection that breaks while it is lent out rejects its query. Unheard, its event would end the process.
        client.on("error", () => {});
        await client.query(`set search_path = ${quoted(schema)}; ${SESSION}; ${setUp}`);
      },
    }).on("error", (error) => context.logger.warn(`Lost a connection to Postgres: ${messageOf(error)}`));
  const pool = poolOf(10, PREFER_LZ4);
  const byKey = poolOf(4, SESSION_BY_KEY);
  return {
    schema,
    ...sqlOn(pool, byKey),
    async transaction(work) {
      const client = await pool.connect();
      try {
        return await transact(sqlOn(client, client), work);
      } finally {
        client.release();
      }
    },
    beside: (other) => connect(url, other, context),
    close: async () => void (await Promise.all([pool.end(), byKey.end()])),
  };
}

function sqlOn(client: pg.Pool | pg.PoolClient, forLookUps: pg.Pool | pg.PoolClient): Sql {
  return {
    async query(text, parameters = []) {
      const name = preparedName(text);
      const values = parameters.map((value) => (value instanceof TextArray ? value : storable(value)));
      // An insert waits for the disk, and would keep look-ups from the few connections that they have.
      const isLookUp = name !== undefined && !text.startsWith("insert");
      return (await (isLookUp ? forLookUps : client).query({ name, text, values })).rows;
    },
    script: async (text) => void (await client.query(text)),
  };
}

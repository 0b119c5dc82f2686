/**
 * Runs SQL. Parameters go as `$1`; `bigint` and `numeric` come back as numbers, and `timestamptz` as dates.
 * In a transaction, statements that are sent together run in order and share a round trip. Await only single statements
 * together: after one had failed, a longer task would go on outside the transaction.
 */
export interface Sql {
  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]>;
  /** Several statements, without parameters. */
  script(text: string): Promise<void>;
}

/** Postgres or PGlite, with the search path set to Onbook's schema. Queries do not know which. */
export interface Database extends Sql {
  readonly schema: string;
  /** Only with PGlite, where all share one connection: what is run here goes before all else that waits for it. */
  readonly urgent?: Sql;
  /** Commits if `work` resolves and rolls back if it throws. Keep it short: PGlite has one connection. */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** The same server under another schema, which need not exist yet. Close it before this one. */
  beside(schema: string): Database;
  close(): Promise<void>;
}

/** Postgres's ids of the types that both drivers would otherwise hand over as strings. */
export const NUMERIC_TYPES = { int8: 20, numeric: 1700 };

export function schemaFor(prefix: string | undefined): string {
  return prefix ? `${prefix}_onbook` : "onbook";
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The transaction of one connection. */
export async function transact<T>(sql: Sql, work: (sql: Sql) => Promise<T>): Promise<T> {
  await sql.script("begin");
  try {
    const result = await work(sql);
    await sql.script("commit");
    return result;
  } catch (error) {
    // On a broken connection this fails too, and the first error is the one that says why.
    await sql.script("rollback").catch(() => {});
    throw error;
  }
}

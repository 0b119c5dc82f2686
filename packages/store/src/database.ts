/** Runs SQL. Parameters go as `$1`; `bigint` columns come back as numbers and `timestamptz` as dates. */
export interface Sql {
  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]>;
  /** Several statements, without parameters. */
  script(text: string): Promise<void>;
}

/** Postgres or PGlite, with the search path set to Onbook's schema. Queries do not know which. */
export interface Database extends Sql {
  readonly schema: string;
  /** Commits if `work` resolves and rolls back if it throws. Keep it short: PGlite has one connection. */
  transaction<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

import type { Sql } from "./database.ts";
import { prepared } from "./prepared.ts";
import { TextArray } from "./text-array.ts";

/** Postgres can hold neither NUL nor a lone surrogate in text, so they become ␀ and �. */
export function storableText(text: string): string {
  return text.replaceAll("\0", "␀").toWellFormed();
}

/** A query's parameter with its text made storable. */
export function storable(value: unknown): unknown {
  if (typeof value === "string") return storableText(value);
  if (value instanceof TextArray) return storable(value.items);
  return Array.isArray(value) ? value.map(storable) : value;
}

const UNSTORABLE_ESCAPE = /\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g;

/** A parameter of type json, with its text made storable. */
export function json(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\u0000") && !text.includes("\\ud")) return text;
  // An escaped backslash is matched too, so that what follows it is not taken for an escape.
  return text.replace(UNSTORABLE_ESCAPE, (found) =>
    found === "\\\\" ? found : found[2] === "0" ? "␀" : "�",
  );
}

export function instant(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

/** A count or price from an event, held to a range in which no sum of them overflows. */
export function bounded(amount: number | null | undefined): number {
  return Math.min(Math.max(amount ?? 0, 0), 1e12);
}

/** Inserts rows that all have the same columns, in one statement. `conflict` follows ON CONFLICT. */
export async function insert(
  sql: Sql,
  table: string,
  rows: readonly object[],
  conflict = "do nothing",
): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]).join(", ");
  await sql.query(
    prepared(`insert into ${table} (${columns}) select ${columns} from json_populate_recordset(null::${table}, $1::json)
     on conflict ${conflict}`),
    [json(rows)],
  );
}

/** The part of an upsert that replaces these columns. */
export function replacing(columns: readonly string[]): string {
  return columns.map((column) => `${column} = excluded.${column}`).join(", ");
}

/** Runs a query and names its columns as JSON does: `last_at` becomes `lastAt`. */
export async function select<Row>(sql: Sql, text: string, parameters?: readonly unknown[]): Promise<Row[]> {
  const rows = await sql.query<Record<string, unknown>>(text, parameters);
  const names = Object.keys(rows[0] ?? {}).map(
    (column) => [column, column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())] as const,
  );
  return rows.map((row) => {
    const renamed: Record<string, unknown> = {};
    for (const [column, name] of names) renamed[name] = row[column];
    return renamed as Row;
  });
}

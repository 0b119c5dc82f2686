import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { TextArray } from "../text-array.ts";
import { json, storableText } from "../values.ts";

type ColumnType =
  "boolean" | "int" | "bigint" | "float8" | "timestamptz" | "json" | "jsonb" | "text[]" | "int[]";

/** A table's name and, by type, its columns that are not text. */
export type BulkTable = { name: string; columns: Partial<Record<ColumnType, string[]>> };

/** With more, Postgres spends its time on fresh memory and temporary files. */
const ROWS_A_STATEMENT = 200;

/**
 * Like `insert`, for the tables that get rows at every step, and only inside a transaction. It sends an array for each
 * column, and so spares Postgres two passes over all the rows as JSON.
 */
export async function bulkInsert(
  sql: Sql,
  table: BulkTable,
  rows: readonly object[],
  conflict = "do nothing",
): Promise<void> {
  if (!rows[0]) return;
  const types = Object.entries(table.columns);
  const columns = Object.keys(rows[0]).map((name) => ({
    name,
    type: types.find(([, names]) => names.includes(name))?.[0] ?? "text",
  }));
  const names = columns.map(({ name }) => name).join(", ");
  const statement = prepared(`insert into ${table.name} (${names})
    select ${columns.map(({ name, type }) => `${name}::${type}`).join(", ")}
    from unnest(${columns.map((_, index) => `$${index + 1}::text[]`).join(", ")}) given (${names})
    on conflict ${conflict}`);

  // All are made before any is sent, so that a value which cannot be written leaves no statement running.
  const parameterLists: TextArray[][] = [];
  for (let first = 0; first < rows.length; first += ROWS_A_STATEMENT) {
    const some = rows.slice(first, first + ROWS_A_STATEMENT) as Record<string, unknown>[];
    parameterLists.push(
      columns.map(({ name, type }) => new TextArray(some.map((row) => textOf(row[name], type)))),
    );
  }
  await Promise.all(parameterLists.map((parameters) => sql.query(statement, parameters)));
}

function textOf(value: unknown, type: string): string | null {
  if (value === null || value === undefined) return null;
  if (type === "json" || type === "jsonb") return json(value);
  if (typeof value === "string") return value.includes("\0") ? storableText(value) : value;
  if (typeof value === "number" && !Number.isFinite(value)) return null;
  if (value instanceof Date) return value.toISOString();
  if (!Array.isArray(value)) return String(value);
  return `{${value.map((item) => `"${textOf(item, "text")?.replace(/["\\]/g, "\\$&")}"`).join(",")}}`;
}

import { createHash } from "node:crypto";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { RUN_TABLES } from "../tables.ts";
import { insert } from "../values.ts";
import type { Fate } from "./deliveries.ts";
import type { Target } from "./target.ts";

/** A run's id may itself be personal, so only this is kept. */
function hashOf(runId: string): string {
  return createHash("sha256").update(runId).digest("hex");
}

/** Those of the runs that have been forgotten. */
export async function forgottenAmong(sql: Sql, runIds: Iterable<string>): Promise<Set<string>> {
  const ids = new Map([...new Set(runIds)].map((id) => [hashOf(id), id]));
  if (ids.size === 0) return new Set();
  const rows = await sql.query<{ hash: string }>(
    prepared("select hash from forgotten where hash = any($1)"),
    [[...ids.keys()]],
  );
  return new Set(rows.flatMap(({ hash }) => ids.get(hash) ?? []));
}

/** Removes the runs from every table. */
export async function forget({ sql, tally }: Target, runIds: string[]): Promise<void> {
  if (runIds.length === 0) return;
  await insert(
    sql,
    "forgotten",
    runIds.map((id) => ({ hash: hashOf(id) })),
  );
  // A rebuild may meet these deliveries only after the run is forgotten, and then does not count them.
  const fates = await sql.query<Fate>(
    "select delivered_at, expired_at from deliveries where run_id = any($1) and not objection",
    [runIds],
  );
  for (const fate of fates) {
    if (fate.delivered_at) tally.add("delivered", fate.delivered_at.getTime(), -1);
    else if (fate.expired_at) tally.add("expired", fate.expired_at.getTime(), -1);
  }
  for (const [table, column] of Object.entries({
    ...RUN_TABLES,
    replies: "run_id",
    reported_steps: "run_id",
    claimed_steps: "run_id",
  })) {
    await sql.query(`delete from ${table} where ${column} = any($1)`, [runIds]);
  }
}

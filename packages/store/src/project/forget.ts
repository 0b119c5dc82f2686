import { hash } from "node:crypto";
import { FORGOTTEN, type OnbookEvent, type RunForgotten } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { RUN_TABLES, UNPROJECTED_RUN_TABLES } from "../tables.ts";
import { insert, instant } from "../values.ts";
import { keepCostTotals } from "./costs.ts";
import { uncountDeliveries } from "./deliveries.ts";
import { indexRunWords } from "./run-words.ts";
import type { Target } from "./target.ts";

/** A run's id may itself be personal, so only this is kept. */
export function forgottenHashOf(runId: string): string {
  return hash("sha256", runId);
}

/** Stands for a fork's copies among the forgotten ids. No run has it, as ids hold no control character. */
export function copiesOf(forkId: string): string {
  return `${forkId}\ncopies`;
}

/** Those of the runs that have been forgotten. */
export async function forgottenAmong(sql: Sql, runIds: Iterable<string>): Promise<Set<string>> {
  const ids = new Map([...new Set(runIds)].map((id) => [forgottenHashOf(id), id]));
  if (ids.size === 0) return new Set();
  const rows = await sql.query<{ hash: string }>(
    prepared("select hash from forgotten where hash = any($1)"),
    [[...ids.keys()]],
  );
  return new Set(rows.flatMap((row) => ids.get(row.hash) ?? []));
}

/** Removes the runs from every table. */
export async function forget(target: Target, events: RunForgotten[]): Promise<void> {
  if (events.length === 0) return;
  const { sql } = target;
  const runIds = events.map(({ runId }) => runId);
  const expiredIds = events.filter(({ expired }) => expired).map(({ runId }) => runId);
  await insert(
    sql,
    "forgotten",
    events.map(({ runId, expired, at }) => ({
      hash: forgottenHashOf(runId),
      expired_at: expired ? instant(at) : null,
    })),
  );
  // A rebuild may meet these deliveries only after the run is forgotten, and then does not count them.
  // Those of an expired run are before the horizon, up to which a rebuild keeps the live totals.
  await uncountDeliveries(
    target,
    events.filter(({ expired }) => !expired).map(({ runId }) => runId),
  );
  await keepCostTotals(sql, expiredIds);
  for (const [table, column] of Object.entries({ ...RUN_TABLES, ...UNPROJECTED_RUN_TABLES }))
    await sql.query(`delete from ${table} where ${column} = any($1)`, [runIds]);
  // A forgotten run keeps its replies' hashes. Without them, its next call would open a new run with the same task.
  await sql.query("delete from replies where run_id = any($1)", [expiredIds]);
  await sql.query("insert into forget_notices (hash) select unnest($1::text[]) on conflict do nothing", [
    runIds.map(forgottenHashOf),
  ]);
}

/** Clears the copies in forks of forgotten runs, whether the copies or the order to forget them come first. */
export async function forgetCopies(sql: Sql, events: OnbookEvent[]): Promise<void> {
  const ordered = events.filter(({ type }) => type === "CopiesForgotten");
  const copying = events.filter(
    (event) =>
      (event.type === "RunStarted" && event.forkedFrom) || ("actor" in event && event.actor === "fork"),
  );
  await insert(
    sql,
    "forgotten",
    ordered.map(({ runId }) => ({ hash: forgottenHashOf(copiesOf(runId)) })),
  );
  const runIds = [...ordered, ...copying].map(({ runId }) => runId);
  const forgotten = await forgottenAmong(sql, runIds.map(copiesOf));
  const forks = runIds.filter((runId) => forgotten.has(copiesOf(runId)));
  if (forks.length === 0) return;
  await sql.query(
    "update runs set task = $2, title = $2, policy = null where id = any($1) and task is not null",
    [forks, FORGOTTEN],
  );
  await sql.query(
    "update mutations set content = $2, replaced_step = step where run_id = any($1) and actor = 'fork'",
    [forks, FORGOTTEN],
  );
  await sql.query("delete from run_words where run_id = any($1)", [forks]);
  await indexRunWords(sql, forks);
}

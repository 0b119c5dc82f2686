import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { replacing } from "../values.ts";

const COLUMNS = ["seconds", "held_seconds", "spends", "delivered"];

const REFRESH = prepared(`
  with resumed as (
    delete from run_totals where run_id in (select run_id from computed_run_totals where run_id = any($1) and not finished))
  insert into run_totals
  select run_id, ${COLUMNS.join(", ")} from computed_run_totals where run_id = any($1) and finished
  on conflict (run_id) do update set ${replacing(COLUMNS)}`);

/** Stores the totals of those of the runs that are finished. Call it after any change to what they sum. */
export async function refreshRunTotals(sql: Sql, runIds: string[]): Promise<void> {
  if (runIds.length > 0) await sql.query(REFRESH, [runIds]);
}

import type { Sql } from "../database.ts";

/**
 * Gives runs whose first steps have left the log their old numbers back. A review records both the number and the
 * offset of its last step, so the newest one says how many are missing. `next` is how far `agent.steps` is projected.
 */
export async function restoreNumbers(sql: Sql, runIds: string[], next: number): Promise<void> {
  const shifts = await sql.query<{ id: string; shift: number }>(
    `select r.id, shift from runs r
       join banks b on (b.run_id, b.generation) = (r.id, 'live')
       join reviews v on (v.run_id, v.generation, v.last_step) = (r.id, 'live', b.covered),
       lateral (select b.covered - coalesce(
         (select max(number) from steps where run_id = r.id and log_offset <= v.input_offset),
         (select min(number) - 1 from steps where run_id = r.id), r.observed) as shift) missing
     where r.id = any($1) and v.input_offset < $2 and shift > 0`,
    [[...new Set(runIds)], next],
  );
  for (const { id, shift } of shifts) {
    // By way of negative numbers, because the primary key is checked row by row.
    await sql.query("update steps set number = -(number + $2) where run_id = $1", [id, shift]);
    await sql.query("update steps set number = -number where run_id = $1", [id]);
    await sql.query("update runs set observed = observed + $2 where id = $1", [id, shift]);
    await sql.query("update banks set target = target + $2 where run_id = $1 and target > 0", [id, shift]);
  }
}

import type { Origin } from "@onbook/schemas";
import type { Sql } from "../database.ts";

/** What a gateway needs to know of a run before it adds steps from traces. */
export interface TracedRun {
  origin: Origin;
  owner: string | null;
  /** Empty for a run of another origin. */
  steps: { id: string; acted: boolean }[];
}

export async function readTracedRun(sql: Sql, runId: string): Promise<TracedRun | undefined> {
  const [run] = await sql.query<TracedRun>(
    `select origin, owner,
       (select coalesce(json_agg(json_build_object('id', s.id, 'acted', exists (
          select from actions where run_id = s.run_id and step_id = s.id and error is null))), '[]')
        from steps s where s.run_id = $1 and runs.origin = 'trace') as steps
     from runs where id = $1 and origin is not null`,
    [runId],
  );
  return run;
}

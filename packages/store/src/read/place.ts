import type { Verdict } from "@onbook/schemas";
import type { Sql } from "../database.ts";

/** Where a run stands, for a gateway that is given its steps one by one and never its history. */
export interface Place {
  labels: Record<string, string> | null;
  newest: { stepId: string; at: number } | null;
  /** Whether the run has the step that was asked about. */
  hasStep: boolean;
  /** Those of the handles asked about that the run has, each with its step. */
  handles: Record<string, string> | null;
}

/** `replies` is written before a step is answered, and pruned. `steps` trails the log, and stays. */
export async function readPlace(
  sql: Sql,
  runId: string,
  stepId: string | null,
  handles: readonly string[],
): Promise<Place | undefined> {
  const [place] = await sql.query<Place>(
    `select (select labels from runs where id = $1) as labels,
       (select json_build_object('stepId', id, 'at', extract(epoch from at) * 1000)
        from ((select step_id as id, at from replies where run_id = $1 order by at desc limit 1)
              union all (select id, at from steps where run_id = $1 order by number desc limit 1)) newest
        order by at desc limit 1) as newest,
       exists (select from steps where run_id = $1 and id = $2) as "hasStep",
       (select json_object_agg(handle, step_id) from replies
        where run_id = $1 and handle = any($3::text[])) as handles`,
    [runId, stepId, handles],
  );
  return place;
}

/** The live verdict that covers a step, or null if it has none yet. */
export async function readVerdict(sql: Sql, runId: string, stepId: string): Promise<Verdict | null> {
  const [review] = await sql.query<{ verdict: Verdict }>(
    `select verdict from steps join reviews using (run_id)
     where run_id = $1 and steps.id = $2 and generation = 'live' and number between first_step and last_step`,
    [runId, stepId],
  );
  return review?.verdict ?? null;
}

import type { Verdict } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";

interface RunKey {
  id: string;
  owner: string | null;
}

/** A row of `reported_steps`. */
interface ReportedStep {
  stepId: string;
  at: number;
  compacted: boolean;
  failedCalls: string[];
  actionId: string | null;
}

/** Where a run stands, for a gateway that is given its steps one by one and never its history. */
export interface StoredPosition {
  labels: Record<string, string> | null;
  newest: ReportedStep | null;
  /** Whether the run has the step that was asked about. */
  hasStep: boolean;
  /** Whether this owner has reported any step of the run. */
  isReported: boolean;
  /** When the proxy last relayed a reply of the run. */
  proxiedAt: number | null;
}

/** Gateways write `replies` and `reported_steps` at once, and prune them. `steps` trails the log, and stays. */
export async function readPosition(
  sql: Sql,
  run: RunKey,
  stepId: string | null,
): Promise<StoredPosition | undefined> {
  const [position] = await sql.query<StoredPosition>(
    prepared(`select (select labels from runs where id = $1) as labels,
       (select json_build_object('stepId', id, 'at', extract(epoch from newest.at) * 1000,
          'compacted', coalesce(compacted, false), 'failedCalls', coalesce(failed_calls, '{}'), 'actionId', action_id)
        from ((select step_id as id, at from replies where run_id = $1 order by at desc limit 1)
              union all (select step_id, at from reported_steps where run_id = $1 order by at desc limit 1)
              union all (select id, at from steps where run_id = $1 order by number desc limit 1)) newest
        left join reported_steps on run_id = $1 and step_id = id
        order by newest.at desc limit 1) as newest,
       exists (select from steps where run_id = $1 and id = $2
               union all select from reported_steps where run_id = $1 and step_id = $2) as "hasStep",
       exists (select from reported_steps where run_id = $1 and owner is not distinct from $3) as "isReported",
       (select (extract(epoch from max(at)) * 1000)::float8 from replies where run_id = $1) as "proxiedAt"`),
    [run.id, stepId, run.owner],
  );
  return position;
}

/** Adds to what the step's row holds, since hooks for one step may reach several gateways at once. */
export async function saveReportedStep(sql: Sql, run: RunKey, step: ReportedStep): Promise<void> {
  await sql.query(
    prepared(`insert into reported_steps as saved values ($1, $2, $3, $4, $5, $6, $7)
     on conflict (run_id, step_id) do update set compacted = saved.compacted or $5, action_id = coalesce($7, saved.action_id),
       failed_calls = array(select distinct unnest(saved.failed_calls || $6::text[]))`),
    [run.id, step.stepId, run.owner, new Date(step.at), step.compacted, step.failedCalls, step.actionId],
  );
}

/** The live verdict that covers a step, or null if it has none yet. */
export async function readVerdict(sql: Sql, runId: string, stepId: string): Promise<Verdict | null> {
  const [review] = await sql.query<{ verdict: Verdict }>(
    prepared(`select verdict from steps join reviews using (run_id)
     where run_id = $1 and steps.id = $2 and generation = 'live' and number between first_step and last_step`),
    [runId, stepId],
  );
  return review?.verdict ?? null;
}

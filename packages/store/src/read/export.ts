import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { type LabelFilter, matching } from "./filter.ts";
import { ACTION_OF_STEP } from "./steps.ts";

/** The ids of the runs with these labels and a bank in the generation, among `runIds` if there are any. The oldest comes first. */
export async function chooseRuns(
  sql: Sql,
  runIds: string[],
  labels: LabelFilter,
  generation: string,
): Promise<string[]> {
  const parameters: unknown[] = [generation];
  const filter = { labels, ids: runIds.length > 0 ? runIds : undefined };
  const rows = await sql.query<{ id: string }>(
    `select id from run_summaries where ${matching(filter, parameters)}
       and ($1 = 'live' or exists (select from banks where run_id = id and generation = $1))
     order by started_at, id`,
    parameters,
  );
  return rows.map(({ id }) => id);
}

const ms = (column: string): string => `round(extract(epoch from ${column}) * 1000)::bigint`;

/** A run with all its steps, reminders and checks, from one snapshot. Times are milliseconds. Null if there is no such run. */
export async function readWholeRun<Run>(sql: Sql, runId: string, generation: string): Promise<Run | null> {
  const [run] = await select<Run>(
    sql,
    `select r.id, ${ms("r.started_at")} as at, coalesce(r.task, '') as task, r.policy, r.labels, r.task_key, r.reward,
       r.parent_id as parent_run_id,
       case when r.forked_from_run is not null
         then json_build_object('runId', r.forked_from_run, 'stepId', r.forked_from_step) end as forked_from,
       case when r.ended_at is not null
         then json_build_object('at', ${ms("r.ended_at")}, 'reason', r.end_reason) end as ended,
       (select coalesce(json_agg(json_build_object(
          'stepId', s.id, 'at', ${ms("s.at")}, 'model', s.model, 'compaction', s.compaction, 'policy', s.policy,
          'observation', s.observation, 'action', case when a.id is not null then json_build_object(
            'actionId', a.id, 'at', ${ms("a.at")}, 'text', a.text, 'reasoning', a.reasoning, 'toolCalls', a.tool_calls,
            'model', a.model, 'replyId', a.reply_id, 'usage', a.usage, 'costUsd', a.cost_usd,
            'latencyMs', a.latency_ms, 'stopReason', a.stop_reason) end
        ) order by s.number), '[]') from steps s ${ACTION_OF_STEP} where s.run_id = r.id) as steps,
       (select coalesce(json_agg(json_build_object(
          'reviewId', v.id, 'step', v.last_step, 'text', v.reminder, 'deliveredTo', d.step_id
        ) order by v.last_step), '[]')
        from reviews v left join deliveries d on d.run_id = v.run_id and d.review_id = v.id
        where v.run_id = r.id and v.generation = $2 and v.verdict = 'reminded') as reminders,
       (select coalesce(json_agg(json_build_object(
          'checkId', c.id, 'step', c.step, 'kind', c.kind, 'text', c.text, 'toolCalls', c.tool_calls,
          'outcome', c.outcome, 'objection', c.objection, 'resolution', c.resolution, 'changed', c.changed,
          'heldMs', c.held_ms, 'costUsd', c.cost_usd, 'withheldCostUsd', c.withheld_cost_usd, 'deliveredTo', d.step_id
        ) order by c.step, c.at, c.id), '[]')
        from check_details c left join deliveries d on d.run_id = $1 and d.review_id = c.id and $2 = 'live'
        where c.run_id = $1 and c.generation = $2) as checks
     from runs r where r.id = $1`,
    [runId, generation],
  );
  return run ?? null;
}

import type { Action, Step } from "@onbook/memory";
import type { Usage } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";

export interface StoredAction extends Action {
  /** As ISO 8601. */
  at: string;
  model: string | null;
  replyId: string | null;
  usage: Usage | null;
  costUsd: number | null;
  latencyMs: number | null;
  stopReason: string | null;
}

export interface StoredStep extends Step {
  id: string;
  at: Date;
  model: string | null;
  policy: string | null;
  imported: boolean;
  late: boolean;
  failed: boolean;
  action: StoredAction | null;
}

/** Joins to the step `s` its action `a`: the last attempt without an error. */
export const ACTION_OF_STEP = `left join lateral (
  select * from actions where run_id = s.run_id and step_id = s.id and error is null order by log_offset desc limit 1
) a on true`;

/** The run's steps from `first` to `last`, each with its action. */
export function readSteps(sql: Sql, runId: string, first: number, last: number): Promise<StoredStep[]> {
  return select(
    sql,
    `select s.number, s.id, s.at, s.model, s.compaction, s.policy, s.imported, s.late, s.failed, s.observation,
       case when a.id is not null then json_build_object(
         'at', to_char(a.at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'), 'text', a.text,
         'reasoning', a.reasoning, 'toolCalls', a.tool_calls, 'model', a.model, 'replyId', a.reply_id,
         'usage', a.usage, 'costUsd', a.cost_usd, 'latencyMs', a.latency_ms, 'stopReason', a.stop_reason
       ) end as action
     from steps s ${ACTION_OF_STEP}
     where s.run_id = $1 and s.number between $2 and $3 order by s.number`,
    [runId, first, last],
  );
}

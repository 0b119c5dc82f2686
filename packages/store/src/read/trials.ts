import type { Trial } from "@onbook/evaluation";
import type { Usage } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { json, select } from "../values.ts";

/** What a trial's calls to one model cost: the sum that was reported, or else their tokens if all are known. */
export interface Spend {
  model: string | null;
  usd: number | null;
  usage: Usage | null;
}

export type StoredTrial = Omit<Trial, "agentUsd"> & { spends: Spend[] };

const TOKENS = ["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"]
  .map((name) => `'${name}', sum((usage->>'${name}')::float8)`)
  .join(", ");

/**
 * The runs that have the label `by`, each with its sub-agents folded in. A recording was reviewed after the fact, so
 * those reviews neither cost it anything nor reached it. The steps of a run that cannot be paired are not read.
 */
export function readTrials(
  sql: Sql,
  by: string,
  domain: string,
  labels: Record<string, string>,
): Promise<StoredTrial[]> {
  return select(
    sql,
    `with recursive trial as (
       select *, task_key is not null and reward is not null as pairable
       from run_summaries where parent_id is null and labels->>$1 is not null and labels @> $3::jsonb),
     member as (
       select id as trial_id, id from trial where pairable
       union select trial_id, r.id from member m join runs r on r.parent_id = m.id),
     work as (
       select trial_id, sum(r.steps)::int as steps,
         case when every(r.memory_cost_usd is not null) then sum(r.memory_cost_usd) end as memory_usd,
         sum((select count(*) from deliveries where run_id = m.id and delivered_at is not null))::int as reminders
       from member m join run_summaries r using (id) group by trial_id),
     spend as (
       select trial_id, json_agg(json_build_object('model', model, 'usd', usd, 'usage', usage)) as spends from (
         select trial_id, model, sum(cost_usd) as usd,
           case when every(usage is not null) then json_build_object(${TOKENS}) end as usage
         from member m join actions a on a.run_id = m.id where a.error is null or a.usage is not null
         group by trial_id, model, cost_usd is null) s
       group by trial_id)
     select t.id as run_id, t.labels->>$1 as value, t.task_key, t.labels->>$2 as domain, t.reward,
       coalesce(w.steps, 0) as steps,
       case when not t.imported then w.reminders end as reminders,
       case when t.imported then 0 else w.memory_usd end as memory_usd,
       clock.seconds, case when not t.imported then clock.held end as held_seconds, coalesce(s.spends, '[]') as spends
     from trial t left join work w on w.trial_id = t.id left join spend s on s.trial_id = t.id, lateral (
       select extract(epoch from max(a.at) - min(p.at))::float8 as seconds,
         sum(greatest(0, extract(epoch from a.at - p.at)::float8 - a.latency_ms / 1000.0::float8)) as held
       from steps p, lateral (
         select at, latency_ms from actions where (run_id, step_id) = (p.run_id, p.id) order by log_offset limit 1) a
       where t.pairable and p.run_id = t.id) clock
     order by t.id`,
    [by, domain, json(labels)],
  );
}

/**
 * Which of these runs exist, and the runs through the gateway that hold each trace: the id of a reply or of a tool
 * call, or the SHA-256 of a reply's text.
 */
export async function readClaimed(
  sql: Sql,
  runIds: string[],
  traces: string[],
): Promise<{ runs: string[]; traces: { trace: string; runs: string[] }[] }> {
  const runs = await sql.query<{ id: string }>("select id from runs where id = any($1)", [runIds]);
  const held = await sql.query<{ trace: string; runs: string[] }>(
    `select trace, array_agg(distinct a.run_id) as runs from actions a join runs r on r.id = a.run_id, lateral (
       values (a.reply_id), (encode(sha256(convert_to(a.text, 'UTF8')), 'hex'))
       union all select value->>'id' from json_array_elements(a.tool_calls)) own (trace)
     where cardinality($1::text[]) > 0 and not r.imported and trace in (select unnest($1::text[])) group by trace`,
    [traces],
  );
  return { runs: runs.map(({ id }) => id), traces: held };
}

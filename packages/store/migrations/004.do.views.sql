-- The stable surface for BI tools, described in docs/sql.md. A release may add a column at the end of a view, and
-- never removes, renames or retypes one.

create view bi_runs as
select r.id as run_id, r.title, r.task, r.origin, r.task_key, r.parent_id as parent_run_id,
  r.forked_from_run as forked_from_run_id, r.model,
  jsonb_strip_nulls(jsonb_build_object('arm', b.arm)) || r.labels as labels,
  r.started_at, r.last_at, r.ended_at, r.end_reason, r.reward, r.muted, r.imported,
  r.steps, r.failures as failed_steps, r.input_tokens, r.output_tokens, r.cost_usd,
  coalesce(b.reminded, 0) as reminders, coalesce(b.tokens, 0) as memory_tokens,
  case when b.unpriced > 0 then null else coalesce(b.cost_usd, 0) end as memory_cost_usd
from runs r left join banks b on b.run_id = r.id and b.generation = 'live';

-- jsonb, because json has no equality, and so breaks the DISTINCT and GROUP BY that these tools write.
create view bi_steps as
select s.run_id, s.number as step, s.id as step_id, s.at, coalesce(a.model, s.model) as model, s.compaction, s.failed,
  s.observation::jsonb as observation, a.at as acted_at, a.text, a.reasoning, a.tool_calls::jsonb as tool_calls,
  (a.usage->>'inputTokens')::bigint as input_tokens, (a.usage->>'outputTokens')::bigint as output_tokens,
  (a.usage->>'cacheReadTokens')::bigint as cache_read_tokens,
  (a.usage->>'cacheWriteTokens')::bigint as cache_write_tokens, a.cost_usd, a.latency_ms, a.stop_reason
from steps s left join lateral (
  select * from actions where (run_id, step_id) = (s.run_id, s.id) and error is null order by log_offset desc limit 1
) a on true;

create view bi_entries as
select run_id, generation, sequence, nullif(entry_id, '') as entry_id, kind, content, cites, basis, actor, cause_id, at,
  step as from_step, replaced_step as until_step, replaced_step is null as in_bank
from mutations where kind <> 'deletion';

create view bi_reviews as
select run_id, generation, id as review_id, at, first_step, last_step, trigger, verdict, reason, reminder,
  settings::jsonb as settings, json_array_length(calls) as model_calls, tokens, cost_usd, latency_ms
from reviews;

create view bi_reminders as
select v.run_id, v.generation, v.id as review_id, v.at, v.last_step as step, v.reminder, v.cites,
  d.delivered_at, s.number as delivered_step, d.placement,
  case when d.delivered_at is null then d.expired_at end as expired_at,
  case when d.delivered_at is null then d.reason end as expiry_reason,
  g.helpful, g.comment, g.at as rated_at
from reviews v
left join deliveries d on (d.run_id, d.review_id) = (v.run_id, v.id)
left join steps s on (s.run_id, s.id) = (d.run_id, d.step_id)
left join ratings g on (g.run_id, g.review_id) = (v.run_id, v.id)
where v.verdict = 'reminded';

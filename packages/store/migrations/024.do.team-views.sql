-- These views spell `team_of` out. A function runs with its caller's search path and rights, so a role that was granted
-- only the views could not read them. It also cost a call for each row.
create or replace view run_summaries as
select r.id, r.title, r.origin, r.task_key, r.parent_id, r.forked_from_run, r.model,
  jsonb_strip_nulls(jsonb_build_object('arm', b.arm)) || r.labels as labels,
  r.started_at, r.last_at, r.ended_at, r.end_reason, r.reward, r.muted, r.imported,
  r.steps, r.observed, r.failures, r.failing, r.input_tokens, r.output_tokens, r.cost_usd,
  coalesce(b.covered, 0) as covered, coalesce(b.reminded, 0) as reminded, coalesce(b.silent, 0) as silent,
  coalesce(b.suppressed, 0) as suppressed, coalesce(b.skipped, 0) as skipped, coalesce(b.failed, 0) as failed,
  b.last_verdict, b.last_reason, coalesce(b.tokens, 0) as memory_tokens,
  case when b.unpriced > 0 then null else coalesce(b.cost_usd, 0) end as memory_cost_usd,
  case when r.ended_at is null and not r.imported then
    array_remove(array[case when r.failing >= 3 then 'failing' end, b.trouble], null) else '{}' end as attention,
  case when r.owner like 'team:%' then substr(r.owner, 6)
    when r.owner is not null then (select team from token_teams where owner = r.owner) end as team,
  r.owner
from runs r left join banks b on b.run_id = r.id and b.generation = 'live';

create or replace view bi_run_teams as select id as run_id, team from run_summaries where team is not null;

create or replace view bi_lessons as
select id as lesson_id, coalesce(team, substring(owner from '^team:(.*)'),
  (select t.team from token_teams t where t.owner = lessons.owner)) as team, state, lesson->>'source' as source,
  lesson->>'content' as content, lesson->'when'->>'tool' as when_tool, lesson->'when'->>'arguments' as when_arguments,
  lesson->'when'->>'failure' as when_failure, lesson->'labels' as labels, lesson->>'agentKind' as agent_kind,
  lesson->>'remedy' as remedy, (lesson->'enforce')::boolean as enforce, run_ids as evidence_run_ids,
  (select count(distinct step->>'taskHash') from jsonb_array_elements(lesson->'evidence') step) as tasks,
  proposed_at, lesson->>'author' as author,
  to_timestamp((lesson->'activePeriods'->-1->>'from')::float8 / 1000) as activated_at,
  lesson->>'approvedBy' as approved_by, to_timestamp((lesson->'retirement'->>'at')::float8 / 1000) as retired_at,
  lesson->'retirement'->>'reason' as retirement_reason, lesson->'retirement'->>'detail' as retirement_detail
from lessons;

-- A run that a team's token opened has the owner 'team:NAME'. One that a plain token opened has the token's
-- fingerprint, and belongs to the team that listed that token last.
create table token_teams (
  owner text primary key,
  team text not null
);

create function team_of(run_owner text) returns text language sql stable as $$
  select case when run_owner like 'team:%' then substr(run_owner, 6)
    when run_owner is not null then (select team from token_teams where owner = run_owner) end
$$;

create index runs_by_owner on runs (owner, last_at, id) where owner is not null;

-- As `activity`, for the runs that a team's tokens opened.
create table team_activity (
  team text not null,
  seconds int not null,
  start timestamptz not null,
  measure text not null,
  partition int not null,
  value numeric not null,
  primary key (team, seconds, start, measure, partition)
) with (fillfactor = 80);
create index team_activity_by_time on team_activity (start) where seconds = 3600;

-- The label '' stands for the whole team, and a null mode removes a switch.
create table team_mode_switches (
  team text not null,
  label text not null,
  log_offset bigint not null,
  at timestamptz not null,
  mode text,
  primary key (team, label, log_offset)
);

-- The view gains the column `team`.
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
  team_of(r.owner) as team
from runs r left join banks b on b.run_id = r.id and b.generation = 'live';

-- Not a column of `bi_runs`, where it would change the meaning of `select labels->>'team' as team ... group by team`.
create view bi_run_teams as select id as run_id, team_of(owner) as team from runs where team_of(owner) is not null;

-- Replies that were put up for a check. The id is also that of the check, and of its objection in `deliveries`.
create table proposals (
  run_id text not null,
  id text not null,
  step_id text not null,
  at timestamptz not null,
  log_offset bigint not null,
  kind text not null,
  text text not null,
  reasoning text,
  tool_calls json not null,
  tools json not null,
  held_until timestamptz,
  primary key (run_id, id)
);

-- What came of each proposal at its gateway. The usage and cost are those of the reply that the agent did not get.
create table resolutions (
  run_id text not null,
  check_id text not null,
  at timestamptz not null,
  resolution text not null,
  reason text not null,
  changed boolean,
  held_ms bigint not null,
  usage json,
  cost_usd double precision,
  primary key (run_id, check_id)
);

-- A check of an imported action has no proposal. The tokens and cost of every check are also in `banks`.
create table checks (
  run_id text not null,
  generation text not null,
  id text not null,
  step int not null,
  step_id text not null,
  at timestamptz not null,
  kind text not null,
  outcome text not null,
  reason text,
  reason_code text,
  objection text,
  cites text[] not null,
  settings json not null,
  calls json not null,
  tokens double precision not null,
  cost_usd double precision,
  latency_ms bigint not null,
  primary key (run_id, generation, id)
);

-- An objection is delivered as a reminder is, and is not counted as one.
alter table deliveries add column objection boolean not null default false;

-- Each check with what it looked at and what came of it. A live proposal that has no check yet is here too.
create view check_details as
with listed as (
  select run_id, generation, id, step_id from checks
  union all
  select run_id, 'live', id, step_id from proposals p
  where not exists (select from checks c where (c.run_id, c.generation, c.id) = (p.run_id, 'live', p.id))
)
select l.run_id, l.generation, l.id, coalesce(s.number, c.step, 0) as step, l.step_id, coalesce(p.at, c.at) as at,
  coalesce(c.kind, p.kind) as kind, coalesce(p.text, a.text, '') as text,
  coalesce(p.tool_calls, a.tool_calls, '[]') as tool_calls,
  c.outcome, c.reason, c.reason_code, c.objection, coalesce(c.cites, '{}') as cites,
  coalesce(c.settings, '{}') as settings, coalesce(c.calls, '[]') as calls, c.tokens, c.cost_usd, c.latency_ms,
  l.generation = 'live' and p.held_until is not null as held, r.held_ms, r.resolution, r.reason as resolution_reason,
  r.changed, r.usage as withheld_usage, r.cost_usd as withheld_cost_usd
from listed l
left join checks c on (c.run_id, c.generation, c.id) = (l.run_id, l.generation, l.id)
left join proposals p on (p.run_id, p.id) = (l.run_id, l.id)
left join resolutions r on (r.run_id, r.check_id) = (l.run_id, l.id) and l.generation = 'live'
left join steps s on (s.run_id, s.id) = (l.run_id, l.step_id)
left join lateral (
  select text, tool_calls from actions
  where (run_id, step_id) = (l.run_id, l.step_id) and error is null and p.id is null order by log_offset desc limit 1
) a on true;

create view bi_checks as
select run_id, generation, id as check_id, step, at, kind, text, tool_calls::jsonb as tool_calls, outcome, reason,
  reason_code, objection, cites, settings::jsonb as settings, tokens, cost_usd, latency_ms, held, held_ms, resolution,
  resolution_reason, changed, withheld_cost_usd
from check_details;

alter table analytics_runs add column owner text;
update analytics_runs a set owner = r.owner from runs r where r.id = a.run_id and r.owner is not null;

-- As analytics_failures, for the runs of each owner, so that a team's list costs no more than the fleet's.
create table analytics_owner_failures (
  owner text not null,
  failure_id text not null,
  runs int not null,
  occurrences bigint not null,
  first_at timestamptz not null,
  last_at timestamptz not null,
  primary key (owner, failure_id)
);
insert into analytics_owner_failures
select owner, failure_id, count(*), sum(occurrences), min(first_at), max(f.last_at)
from analytics_run_failures f join runs on id = run_id where owner is not null group by 1, 2;

-- Of the model call whose action met the failure, so that the cost report reads no step for it.
alter table analytics_occurrences add column day date, add column model text, add column cost_usd double precision;
update analytics_occurrences o set (day, model, cost_usd) = (
  select (a.at at time zone 'UTC')::date, a.model, a.cost_usd
  from steps s join actions a on (a.run_id, a.step_id) = (s.run_id, s.previous_id)
  where (s.run_id, s.number) = (o.run_id, o.step) and a.error is null order by a.log_offset desc limit 1);

-- OFFSET 0 holds the planner to index lookups for the steps of loops. It would otherwise read every step.
create or replace view bi_repeat_costs as
select run_id, step, 'loop' as kind, paid.day, paid.model, paid.cost_usd
from (select distinct run_id, generate_series(first_step + 1, last_step) as step from analytics_loops) looped, lateral (
  select (a.at at time zone 'UTC')::date as day, a.model, a.cost_usd
  from actions a where a.run_id = looped.run_id and a.error is null
    and a.step_id = (select previous_id from steps where run_id = looped.run_id and number = looped.step) offset 0) paid
union all
select distinct run_id, step, 'failure', day, model, cost_usd
from analytics_occurrences o join analytics_run_failures f using (run_id, failure_id)
where f.occurrences > 1 and step > f.first_step and not exists (
  select from analytics_loops l where l.run_id = o.run_id and o.step > l.first_step and o.step <= l.last_step);

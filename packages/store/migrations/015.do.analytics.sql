-- The agent's model calls that led to nothing new: those between a loop's first result and its last, and otherwise
-- those that met a failure which the run had met before. `step` is the step that observed the result.
create view bi_repeat_costs as
select repeats.run_id, repeats.step, repeats.kind, (a.at at time zone 'UTC')::date as day, a.model, a.cost_usd
from (
  select run_id, step, case when bool_or(in_loop) then 'loop' else 'failure' end as kind from (
    select run_id, generate_series(first_step + 1, last_step) as step, true as in_loop from analytics_loops
    union all
    select run_id, step, false from analytics_occurrences join analytics_run_failures using (run_id, failure_id)
    where step > first_step
  ) found group by run_id, step
) repeats
join steps s on (s.run_id, s.number) = (repeats.run_id, repeats.step)
join actions a on (a.run_id, a.step_id) = (s.run_id, s.previous_id)
where a.error is null;

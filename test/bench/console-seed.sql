-- A made-up fleet of :runs runs of :steps steps, spread over the last 30 days. One in twenty is live, and one in five of
-- those is failing. Run 0 has 2,000 steps. Every other step is reviewed, and every twentieth draws a reminder.
-- Reading an unlogged table costs the same, and filling it writes half as much.
alter table steps set unlogged;
alter table actions set unlogged;
alter table reviews set unlogged;
alter table mutations set unlogged;

create temporary table plan on commit drop as
select n, 'run-' || n as id, case n when 0 then 2000 else :steps end as length, n % 20 = 0 as live,
  date_trunc('milliseconds', now() - n * case when n % 20 = 0 then interval '4 minutes' else interval '30 days' end / :runs) as last_at
from generate_series(0, :runs - 1) n;

create temporary view planned_steps as
select plan.*, k, last_at - (length - k) * interval '10 seconds' as at from plan, generate_series(1, length) k;

-- One team has two runs in three, and another one in a hundred and one.
insert into runs (id, owner, partition, origin, task_key, task, title, labels, parent_id, started_at, last_at, ended_at, reward, muted,
  imported, model, observed, steps, failures, failing, missing, input_tokens, output_tokens)
select id, case when n % 101 = 0 then 'team:small' when n % 30 < 20 then 'team:large' else 'team:other' end,
  n % 4, 'gateway', 'task-' || n / 3, repeat('Fix the build of service ' || n || '. ', 20), repeat('Fix the build of service ' || n || '. ', 6),
  jsonb_build_object('team', 'team-' || n % 7, 'ticket', 't' || n), case when n % 50 = 1 then 'run-' || n - 1 end,
  last_at - length * interval '10 seconds', last_at, case when not live then last_at end,
  case when not live then (n::bigint * n / 7) % 2 end, false, false, 'model', length, length, length / 10,
  case when n % 100 = 0 then 3 else 0 end, '{}', length * 9000, length * 300
from plan;

insert into banks (run_id, generation, partition, covered, read_through, sequence, arm, reminded, silent, skipped,
  last_verdict, tokens, cost_usd)
select id, 'live', n % 4, length, length, length / 5, (array['selective', 'always', 'off'])[1 + n % 3], length / 20,
  length / 2 - length / 20, length / 2, 'silent', length * 1500, length * 0.002
from plan;

-- One run in ten was replayed.
insert into banks (run_id, generation, partition, target, covered, settings, requested_at, reminded)
select id, 'again', n % 4, length, length, '{}', now(), n % 7 from plan where n % 10 = 5;

create temporary table observations on commit drop as
select failed, ('[{"speaker":"tool","toolCallId":"c","exitCode":null,"failed":' || failed || ',"text":"'
  || repeat('a line of output\n', 20) || '"}]')::json as observation
from unnest(array[true, false]) failed;

insert into steps (run_id, number, id, previous_id, at, log_offset, compaction, imported, late, failed, observation)
select id, k, 's' || k, 's' || nullif(k - 1, 0), at, k, false, false, false, k % 10 = 0,
  case when k % 10 = 0 then (select observation from observations where failed) else (select observation from observations where not failed) end
from planned_steps;

insert into actions (run_id, step_id, id, at, log_offset, text, tool_calls, model, cost_usd)
select id, 's' || k, 'a', at, k, 'I will run the tests again to see what is left.',
  '[{"id":"c","name":"bash","arguments":"{\"command\":\"pytest -x tests\"}"}]', 'model', 0.01
from planned_steps;

insert into reviews (run_id, generation, last_step, first_step, id, at, read_through, input_offset, sequence, trigger,
  verdict, reminder, cites, rejected_edits, settings, calls, tokens, cost_usd, latency_ms)
select id, 'live', k, k, id || '-' || k, at, k, k, k / 5, case k % 2 when 0 then 'failure' else 'none' end,
  case when k % 20 = 0 then 'reminded' when k % 2 = 0 then 'silent' else 'skipped' end,
  case when k % 20 = 0 then 'The tests failed in this way before.' end,
  case when k % 20 = 0 then array['e' || k] else '{}' end, '{}', '{"arm":"selective"}', '[]', 1500, 0.002, 900
from planned_steps;

-- A replay reminded at the same steps but one.
insert into reviews select run_id, 'again', last_step, first_step, id || '-again', at, read_through, input_offset, sequence,
  trigger, verdict, reason, reminder, cites, rejected_edits, settings, calls, tokens, cost_usd, latency_ms
from reviews where verdict = 'reminded' and last_step <> 40 and run_id in (select run_id from banks where generation = 'again');

insert into mutations (run_id, generation, sequence, at, step, actor, cause_id, kind, entry_id, content, cites, basis, replaced_step)
select id, 'live', k / 5, at, k, 'agent', id || '-' || k, 'procedural', 'e' || k, repeat('What was tried. ', 8), array[k], 'observed',
  case when k + 200 <= length then k + 200 end
from planned_steps where k % 5 = 0;

-- Those of the off arm reach no agent.
insert into deliveries (run_id, review_id, delivered_at, step_id, placement)
select id, id || '-' || k, at, 's' || k, 'stay' from planned_steps where k % 20 = 0 and n % 3 <> 2;

insert into run_words select id, array_to_tsvector(words_of(id || ' ' || task)) from runs;
insert into run_totals
select id, length * 10, 0, jsonb_build_array(jsonb_build_object('model', 'model', 'usd', length * 0.01, 'usage', null)),
  case when n % 3 = 2 then 0 else length / 20 end
from plan where not live;
insert into run_costs
select id, last_at::date, spender, model, calls, 0, calls * price from plan,
  lateral (values ('agent', 'model', length, 1e7), ('memory', 'small-model', length / 2, 4e6)) paid (spender, model, calls, price);
insert into mode_switches values ('team=team-6', now() - interval '3 days', 'shadow');

-- Every bucket of every partition is filled, which is the most that a chart can have to read.
insert into activity
select seconds, date_bin(seconds * interval '1 second', now(), '2000-01-01Z') - ago * seconds * interval '1 second', measure, partition, 1 + ago % 9
from (values (60, 2880), (3600, 720)) grain (seconds, buckets), generate_series(0, buckets - 1) ago, generate_series(0, 3) partition,
  unnest(array['steps', 'agentTokens', 'reminded', 'silent', 'skipped', 'delivered', 'calls', 'latencyMs', 'memoryTokens', 'memoryMicroUsd']) measure;
insert into team_activity select team, activity.* from activity, unnest(array['large', 'small', 'other']) team;

insert into coaches values ('coach', now() + interval '1 day', '{"description": [], "partitions": []}', now() - interval '1 day');

insert into analytics_offsets select 'agent.steps', partition, 0, 0 from generate_series(0, 3) partition;
insert into analytics_run_failures
select id, 'f' || (n / k) % greatest(1, k * k * :runs / 1000), 2, 10, 20, last_at, last_at, 'pytest', 'ImportError', true
from plan, generate_series(1, 5) k on conflict do nothing;
insert into analytics_occurrences
select run_id, step, failure_id, last_at, call, error, quiet, last_at::date, 'model', 0.01
from analytics_run_failures, unnest(array[10, 20]) step;
insert into analytics_owner_failures
select owner, failure_id, count(*), sum(occurrences), min(first_at), max(f.last_at)
from analytics_run_failures f join runs on id = run_id group by 1, 2;
insert into analytics_failures
select failure_id, 'bash', 'ImportError: No module named ' || failure_id, count(*), 0, sum(occurrences), min(first_at), max(last_at)
from analytics_run_failures group by 1;
insert into analytics_reminders (run_id, review_id, step, delivered_step_id, failure_id)
select run_id, failure_id, 20, 's20', failure_id from analytics_run_failures;
insert into analytics_loops select id, 'l', 'make', 'No rule', 3, 90, 92, last_at, live from plan where n % 30 = 0;

drop view planned_steps;

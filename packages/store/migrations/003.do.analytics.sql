-- The analytics service alone writes these tables. If one goes missing, it drops the rest and runs every migration
-- that is named *.analytics.sql again, so such a file must create nothing else.

-- It changes in the same transaction as the rows.
create table analytics_offsets (
  topic text not null,
  partition int not null,
  next bigint not null default 0,
  -- Where the partition ended when the tables were empty. What comes before raises no alert.
  history bigint not null,
  primary key (partition, topic)
);

create table analytics_runs (
  run_id text primary key,
  observed int not null,
  ended boolean not null,
  -- The calls of its last few steps, each with how often it has given the same result.
  streaks json not null
) with (fillfactor = 80);

create table analytics_steps (
  run_id text not null,
  id text not null,
  number int not null,
  previous_id text,
  primary key (run_id, id)
);
create index analytics_steps_by_previous on analytics_steps (run_id, previous_id);

-- A step's action, or the step after it, until the other one arrives.
create table analytics_halves (
  run_id text not null,
  step_id text not null,
  half json not null,
  primary key (run_id, step_id)
);

-- Each step that observed a failure.
create table analytics_occurrences (
  run_id text not null,
  step int not null,
  failure_id text not null,
  at timestamptz not null,
  call text not null,
  error text not null,
  -- It came from history, or while no alert was wanted.
  quiet boolean not null,
  primary key (run_id, step, failure_id)
);

create table analytics_run_failures (
  run_id text not null,
  failure_id text not null,
  occurrences int not null,
  first_step int not null,
  last_step int not null,
  first_at timestamptz not null,
  last_at timestamptz not null,
  -- Of the first occurrence that was read.
  call text not null,
  error text not null,
  quiet boolean not null,
  primary key (run_id, failure_id)
);
create index analytics_run_failures_by_failure on analytics_run_failures (failure_id, last_at);

-- The sums of analytics_run_failures.
create table analytics_failures (
  id text primary key,
  tool text not null,
  pattern text not null,
  runs int not null,
  quiet_runs int not null,
  occurrences bigint not null,
  first_at timestamptz not null,
  last_at timestamptz not null
);
create index analytics_failures_by_runs on analytics_failures (runs);

create table analytics_loops (
  run_id text not null,
  id text not null,
  call text not null,
  error text,
  repeats int not null,
  first_step int not null,
  last_step int not null,
  last_at timestamptz not null,
  ongoing boolean not null,
  primary key (run_id, id)
);
create index analytics_loops_by_time on analytics_loops (last_at);
create index analytics_loops_ongoing on analytics_loops (last_at) where ongoing;

-- Reminders of the live generation. The review and the delivery may come in either order.
create table analytics_reminders (
  run_id text not null,
  review_id text not null,
  step int,
  at timestamptz,
  reminder text,
  delivered_step_id text,
  -- The failure that it is about, and the first later step that observed it.
  failure_id text,
  came_back_step int,
  primary key (run_id, review_id)
);
create index analytics_reminders_by_failure on analytics_reminders (failure_id) where failure_id is not null;

create table analytics_alerts (
  id text primary key,
  -- A loop has the first, and a recurring failure the second.
  run_id text,
  failure_id text,
  body json not null,
  attempts int not null default 0,
  -- Null once it is sent.
  due_at timestamptz default now()
);
create index analytics_alerts_due on analytics_alerts (due_at) where due_at is not null;
create index analytics_alerts_by_run on analytics_alerts (run_id);

-- Hashes of the ids of forgotten runs.
create table analytics_forgotten (hash text primary key);

-- The subqueries run only for the rows that a query returns.
create view bi_failures as
select f.id as failure_id, f.tool, f.pattern, f.runs, f.occurrences, f.first_at, f.last_at,
  (select count(*) from analytics_reminders r where r.failure_id = f.id) as reminded,
  (select count(*) from analytics_reminders r
   where r.failure_id = f.id and r.delivered_step_id is not null) as delivered,
  (select count(came_back_step) from analytics_reminders r
   where r.failure_id = f.id and r.delivered_step_id is not null) as came_back
from analytics_failures f;

create view bi_run_failures as
select run_id, failure_id, call, error, occurrences, first_step, last_step, first_at, last_at
from analytics_run_failures;

create view bi_loops as
select run_id, id as loop_id, call, error, repeats, first_step, last_step, last_at, ongoing
from analytics_loops;

create view bi_reminder_effects as
select r.run_id, r.review_id, r.failure_id, r.step, r.at, r.delivered_step_id is not null as delivered,
  r.came_back_step is not null as came_back, r.came_back_step,
  n.observed - coalesce(s.number, r.step) as steps_after
from analytics_reminders r
left join analytics_runs n using (run_id)
left join analytics_steps s on (s.run_id, s.id) = (r.run_id, r.delivered_step_id)
where r.failure_id is not null;

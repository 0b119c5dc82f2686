-- These tables are a function of the log. They hold no wall-clock time and no generated id, and no column depends on
-- how topics interleave, so that a rebuild gives the same rows. There are no foreign keys, as any event may come first.

-- How far each partition has been projected. It changes in the same transaction as the rows.
create table offsets (
  topic text not null,
  partition int not null,
  next bigint not null default 0,
  primary key (partition, topic)
);

create table runs (
  id text primary key,
  partition int not null,
  -- Null until RunStarted arrives.
  origin text,
  task text,
  policy text,
  -- The start of the task, on one line.
  title text not null,
  owner text,
  labels jsonb not null,
  task_key text,
  parent_id text,
  forked_from_run text,
  forked_from_step text,
  started_at timestamptz not null,
  last_at timestamptz not null,
  ended_at timestamptz,
  end_reason text,
  reward double precision,
  outcome_source text,
  muted boolean not null,
  -- Whether its newest step comes from a recording.
  imported boolean not null,
  model text,
  -- The number of its newest step.
  observed int not null,
  observed_at timestamptz,
  -- How many steps have an action.
  steps int not null,
  -- How many steps observed a failure, and how many of the newest did so in a row.
  failures int not null,
  failing int not null,
  -- Steps that others name as their predecessor, and that have not arrived.
  missing text[] not null,
  input_tokens double precision not null,
  output_tokens double precision not null,
  cost_usd double precision
) with (fillfactor = 80);
create index runs_by_time on runs (last_at, id);
create index runs_by_parent on runs (parent_id) where parent_id is not null;
create index runs_judged on runs (last_at) where reward is not null;

create table steps (
  run_id text not null,
  number int not null,
  id text not null,
  previous_id text,
  at timestamptz not null,
  log_offset bigint not null,
  model text,
  compaction boolean not null,
  imported boolean not null,
  -- It arrived after a step that follows it.
  late boolean not null,
  failed boolean not null,
  observation json not null,
  primary key (run_id, number),
  unique (run_id, id)
);

-- Every attempt. A step's action is its last one without an error.
create table actions (
  run_id text not null,
  step_id text not null,
  id text not null,
  at timestamptz not null,
  log_offset bigint not null,
  text text not null,
  reasoning text,
  tool_calls json not null,
  model text,
  reply_id text,
  usage json,
  cost_usd double precision,
  latency_ms bigint,
  stop_reason text,
  error text,
  primary key (run_id, step_id, id)
);

-- One row for each run in each generation: how far it is reviewed, and what that cost.
create table banks (
  run_id text not null,
  generation text not null,
  partition int not null,
  -- From agent.steps: steps up to `target` are backlog, and a replay has its own settings.
  target int not null default 0,
  settings text,
  requested_at timestamptz,
  -- From memory.reviews.
  covered int not null default 0,
  read_through int not null default 0,
  sequence int not null default 0,
  arm text,
  reminded int not null default 0,
  silent int not null default 0,
  suppressed int not null default 0,
  skipped int not null default 0,
  failed int not null default 0,
  last_verdict text,
  last_reason text,
  -- over-budget or memory-failing, if the newest review that was called for did not happen.
  trouble text,
  tokens double precision not null default 0,
  cost_usd double precision not null default 0,
  -- How many reviews have no known price, and so are missing from cost_usd.
  unpriced int not null default 0,
  latency_ms double precision not null default 0,
  primary key (run_id, generation)
) with (fillfactor = 80);
create index banks_with_backlog on banks (partition, run_id) where covered < target;
create index banks_of_replays on banks (generation, run_id) where generation <> 'live';

-- The history of every bank. A bank at step N is the rows with step <= N < replaced_step.
create table mutations (
  run_id text not null,
  generation text not null,
  sequence int not null,
  at timestamptz not null,
  step int not null,
  actor text not null,
  cause_id text not null,
  -- status, knowledge, procedural or deletion.
  kind text not null,
  -- Empty for the status.
  entry_id text not null,
  content text,
  cites int[] not null,
  basis text,
  -- Null while the row is part of the bank.
  replaced_step int,
  primary key (run_id, generation, sequence)
);
create index mutations_in_force on mutations (run_id, generation, entry_id) where replaced_step is null;

create table reviews (
  run_id text not null,
  generation text not null,
  last_step int not null,
  first_step int not null,
  id text not null,
  at timestamptz not null,
  read_through int not null,
  input_offset bigint not null,
  sequence int not null,
  trigger text not null,
  verdict text not null,
  reason text,
  reminder text,
  cites text[] not null,
  rejected_edits text[] not null,
  settings json not null,
  calls json not null,
  tokens double precision not null,
  cost_usd double precision,
  latency_ms bigint not null,
  primary key (run_id, generation, last_step)
);
create index reviews_that_reminded on reviews (run_id, generation, last_step) where verdict = 'reminded';
create index reminders_by_time on reviews (at, id) where verdict = 'reminded' and generation = 'live';

-- What became of each reminder: its first delivery, and its first expiry. With two gateways it can have both.
create table deliveries (
  run_id text not null,
  review_id text not null,
  delivered_at timestamptz,
  step_id text,
  placement text,
  expired_at timestamptz,
  reason text,
  primary key (run_id, review_id)
);

-- Operators' edits. One has been applied once a mutation names it as its cause.
create table commands (
  run_id text not null,
  id text not null,
  at timestamptz not null,
  log_offset bigint not null,
  -- An entry to add has the first two, and one to delete has the third.
  kind text,
  content text,
  entry_id text,
  primary key (run_id, id)
);

create table ratings (
  run_id text not null,
  review_id text not null,
  at timestamptz not null,
  helpful boolean not null,
  comment text,
  primary key (run_id, review_id)
);

create table modes (
  -- KEY=VALUE, or empty for the fleet.
  label text primary key,
  mode text not null,
  at timestamptz not null
);

create table dead_letters (
  topic text not null,
  partition int not null,
  log_offset bigint not null,
  consumer text not null,
  run_id text not null,
  at timestamptz not null,
  reason text not null,
  key bytea,
  value bytea,
  size bigint not null,
  primary key (run_id, topic, partition, log_offset, consumer)
);
create index dead_letters_by_time on dead_letters (at);

-- Hashes of the ids of forgotten runs, so that their later events are ignored.
create table forgotten (hash text primary key);

-- Counts over the fleet for each minute and hour, so that charts and budgets cost the same however long the history.
create table activity (
  -- 60 or 3600.
  seconds int not null,
  start timestamptz not null,
  measure text not null,
  partition int not null,
  value numeric not null,
  primary key (seconds, start, measure, partition)
) with (fillfactor = 80);

-- Not from the log: each running coach says here that it is alive, and how it is set up.
create table coaches (
  id text primary key,
  seen_at timestamptz not null,
  report json not null
);

-- Not from the log: the dead letters that an operator has sent again.
create table resends (
  topic text not null,
  partition int not null,
  log_offset bigint not null,
  at timestamptz not null,
  primary key (topic, partition, log_offset)
);

-- A run with its live bank's figures. The arm is a label like any other. Only a live run can need attention.
create view run_summaries as
select r.id, r.title, r.origin, r.task_key, r.parent_id, r.forked_from_run, r.model,
  jsonb_strip_nulls(jsonb_build_object('arm', b.arm)) || r.labels as labels,
  r.started_at, r.last_at, r.ended_at, r.end_reason, r.reward, r.muted, r.imported,
  r.steps, r.observed, r.failures, r.failing, r.input_tokens, r.output_tokens, r.cost_usd,
  coalesce(b.covered, 0) as covered, coalesce(b.reminded, 0) as reminded, coalesce(b.silent, 0) as silent,
  coalesce(b.suppressed, 0) as suppressed, coalesce(b.skipped, 0) as skipped, coalesce(b.failed, 0) as failed,
  b.last_verdict, b.last_reason, coalesce(b.tokens, 0) as memory_tokens,
  case when b.unpriced > 0 then null else coalesce(b.cost_usd, 0) end as memory_cost_usd,
  case when r.ended_at is null and not r.imported then
    array_remove(array[case when r.failing >= 3 then 'failing' end, b.trouble], null) else '{}' end as attention
from runs r left join banks b on b.run_id = r.id and b.generation = 'live';

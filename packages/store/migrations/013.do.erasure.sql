-- Set for a run that a retention removed. Its hash goes too, once the log has none of its records.
alter table forgotten add column expired_at timestamptz;
create index forgotten_by_expiry on forgotten (expired_at) where expired_at is not null;

create index runs_by_fork on runs (forked_from_run) where forked_from_run is not null;

-- None of the tables below is derived from the log.

-- When each run was forgotten, by the clock. Gateways poll it.
create table forget_notices (
  hash text primary key,
  at timestamptz not null default clock_timestamp()
);
create index forget_notices_by_time on forget_notices (at);

-- The log may lack what came before this time, so a rebuild keeps the live totals up to it. At most one row.
create table retention_horizon (
  only_row boolean primary key default true check (only_row),
  at timestamptz not null
);

-- An import's events have the times of its recording, so its retention counts from when it was first seen here.
create table import_arrivals (
  run_id text primary key,
  at timestamptz not null
);

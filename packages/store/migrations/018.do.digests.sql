-- The history of every digest. A digest at step N is the rows with step <= N < replaced_step.
create table digest_sections (
  run_id text not null,
  generation text not null,
  first_step int not null,
  last_step int not null,
  layer int not null,
  -- The last step whose review had begun when it was written.
  step int not null,
  replaced_step int,
  at timestamptz not null,
  content text not null,
  -- Why the content is an extract and not the model's.
  reason text,
  calls json not null,
  tokens double precision not null,
  cost_usd double precision,
  latency_ms bigint not null,
  primary key (run_id, generation, first_step, last_step)
);

-- Null for a review that made none, as nearly all do.
alter table reviews add column look_ups json;

-- The one step that may carry each reminder. Kafka has no compare-and-set, so gateways settle it here.
create table claims (
  review_id text primary key,
  run_id text not null,
  step_id text not null
);
create index claims_run on claims (run_id);

-- The reminders to put back. A gateway writes a row at once, and the projector writes the same row from the log.
create table ledger (
  reply_hash text not null,
  review_id text not null,
  run_id text not null,
  text text not null,
  placement text not null,
  primary key (reply_hash, review_id)
);
create index ledger_reply on ledger (left(reply_hash, 32));
create index ledger_run on ledger (run_id);

-- Gateways look here for runs that have gone idle.
create index runs_open on runs (last_at) where ended_at is null and not imported;

-- Gateways alone write the next two tables. They are not derived from the log, and hold no agent's text.

-- The run and step of each reply relayed lately, under every hash that a later request may know it by.
create table replies (
  handle text not null,
  run_id text not null,
  step_id text not null,
  previous_step_id text,
  depth integer not null,
  blind boolean not null,
  at timestamptz not null,
  primary key (handle, run_id)
);
create index replies_run on replies (run_id, at);
create index replies_by_time on replies (at);
create index replies_successor on replies (previous_step_id);

create table gateways (
  id text primary key,
  spool_events bigint not null,
  spool_bytes bigint not null,
  dropped_events bigint not null,
  seen_at timestamptz not null
);

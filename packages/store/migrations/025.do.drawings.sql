-- Each time that the memory model was asked for lessons.
create table drawings (
  run_id text not null,
  -- outcomes, objection or rating.
  kind text not null,
  -- The task's hash, or the id of the check or the review.
  subject text not null,
  at timestamptz not null,
  lesson_ids text[] not null,
  refusals text[] not null,
  reason text,
  calls json not null,
  tokens double precision not null,
  cost_usd double precision,
  latency_ms bigint not null,
  primary key (run_id, kind, subject)
);
create index drawings_by_task on drawings (subject) where kind = 'outcomes';

-- Equal for the runs of one owner and one task. It takes bytes as they are stored, so it depends on no setting.
create function task_hash_of(owner text, task_key text, task text) returns text language sql immutable as $$
  select left(encode(sha256(replace(coalesce(owner, '') || e'\n' || coalesce(task_key, task), '\', '\\')::bytea), 'hex'), 32)
$$;

create index runs_by_task on runs (task_hash_of(owner, task_key, task), (reward >= 1), started_at, id) where reward is not null;
create index runs_failed on runs (id) where reward < 1;
create index resolutions_changed on resolutions (run_id, check_id) where changed;

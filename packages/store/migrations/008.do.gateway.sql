-- The steps that came lately by hook or HTTP API. Gateways alone write it, so that each knows a run's newest step
-- before the projector does. It is not derived from the log, and holds no agent's text.
create table reported_steps (
  run_id text not null,
  step_id text not null,
  owner text,
  at timestamptz not null,
  -- What hooks have said since the step began. Failed calls are hashes of their ids.
  compacted boolean not null,
  failed_calls text[] not null,
  -- The action that a stop hook recorded.
  action_id text,
  primary key (run_id, step_id)
);
create index reported_steps_run on reported_steps (run_id, at);
create index reported_steps_by_time on reported_steps (at);

-- 0.1.0 kept each of these facts as a row of `replies` with depth 0, under a hash of the owner, the run and a name.
-- A failed call keeps its hash. The other hashes that this copies into failed_calls match no call.
insert into reported_steps
select run_id, step_id, owner, max(at), bool_or(handle = left(encode(sha256(convert_to(concat(
    length(coalesce(owner, '')), ':', owner, length(run_id), ':', run_id, length(name), ':', name), 'UTF8')), 'hex'), 32)),
  array_agg(handle)
from replies left join runs on runs.id = run_id, concat('compacted ', run_id, ' ', step_id) as name
where depth = 0 group by run_id, step_id, owner;
delete from replies where depth = 0;

-- Every step that a gateway has claimed a reminder for. An expiry removes the row of `claims`, but it may come from a
-- gateway that never heard of the delivery, so the step is kept here. It is not derived from the log.
create table claimed_steps (
  run_id text not null,
  step_id text not null,
  review_id text not null,
  at timestamptz not null,
  primary key (run_id, step_id, review_id)
);
create index claimed_steps_by_time on claimed_steps (at);
insert into claimed_steps
select run_id, step_id, review_id, now() from claims c where not exists
  (select from deliveries d where (d.run_id, d.review_id) = (c.run_id, c.review_id) and delivered_at is not null);

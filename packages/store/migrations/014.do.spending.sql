-- What each run spent, by UTC day and model. Amounts are whole billionths of a dollar, so that sums do not depend on
-- how events were batched.
create table run_costs (
  run_id text not null,
  day date not null,
  -- 'agent' or 'memory'.
  spender text not null,
  -- Empty if unknown.
  model text not null,
  -- A review or a check counts as one call.
  calls int not null,
  -- How many of the calls have no known price, and so are missing from nano_usd.
  unpriced int not null,
  nano_usd numeric not null,
  primary key (run_id, day, spender, model)
) with (fillfactor = 80);
create index run_costs_by_day on run_costs (day);

insert into run_costs
select run_id, (at at time zone 'UTC')::date, spender, left(coalesce(model, ''), 200), count(*), count(*) - count(cost_usd),
  sum(floor(least(greatest(coalesce(cost_usd, 0), 0), 1e6) * 1e9 + 0.5)::bigint)
from (
  select run_id, at, 'agent' as spender, model, cost_usd from actions
  where error is null or usage is not null or cost_usd is not null
  union all
  select run_id, at, 'memory', calls -> 0 ->> 'model', cost_usd from reviews where json_array_length(calls) > 0
) paid group by 1, 2, 3, 4;

-- The sums of run_costs for runs that have expired. The log no longer holds them, so a rebuild leaves this table alone.
create table expired_costs (
  day date not null,
  -- Empty for runs without one.
  owner text not null,
  spender text not null,
  model text not null,
  partition int not null,
  calls bigint not null,
  unpriced bigint not null,
  nano_usd numeric not null,
  primary key (day, owner, spender, model, partition)
);

-- An amount is null if none of its calls has a price, and a lower bound if only some have.
create view bi_costs as
select c.run_id, s.team, s.labels, c.day, c.spender, nullif(c.model, '') as model,
  c.calls, c.unpriced as unpriced_calls, case when c.unpriced < c.calls then c.nano_usd / 1e9 end as cost_usd
from run_costs c join run_summaries s on s.id = c.run_id;

-- The last order to stop each run, or to let it go on.
create table stops (
  run_id text primary key,
  at timestamptz not null,
  stopped boolean not null,
  reason text,
  operator text,
  -- What the run and its sub-agents had used when it was last let go on. Caps count from there.
  used_steps int not null,
  used_usd double precision not null
);

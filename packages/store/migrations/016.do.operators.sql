-- What operators did to each run with a token.
create table operator_actions (
  run_id text not null,
  log_offset bigint not null,
  at timestamptz not null,
  operator text not null,
  action text not null,
  -- The entry, reminder or generation that it concerns.
  subject text,
  primary key (run_id, log_offset)
);

alter table mode_switches add column operator text;
alter table team_mode_switches add column operator text;

-- The daily caps under which a gateway is refusing calls. Gateways alone write it, and repeat a row while it holds.
create table reached_caps (
  -- One of these two is empty.
  team text not null,
  label text not null,
  usd double precision not null,
  seen_at timestamptz not null,
  primary key (team, label)
);

create index stops_in_force on stops (at) where stopped;

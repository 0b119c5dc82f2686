-- The agent's standing instructions, at a step where they change.
alter table steps add column policy text;

-- Of the instructions in the call that a reply answered, so that any gateway can tell when they change.
alter table replies add column policy_hash text;

-- Calls that gateways relayed without understanding them, counted by the minute. Gateways alone write it.
create table unreadable_calls (
  minute timestamptz not null,
  -- KEY=VALUE, or empty for a call with no label.
  label text not null,
  calls bigint not null,
  primary key (minute, label)
);

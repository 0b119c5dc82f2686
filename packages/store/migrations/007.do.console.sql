-- Every switch of a mode, which tells what mode a run was in. `modes` has only those in force, so earlier ones are
-- missing from upgraded tables until they are rebuilt.
create table mode_switches (
  label text not null,
  at timestamptz not null,
  -- Null where the switch was removed.
  mode text,
  primary key (label, at)
);
insert into mode_switches select label, at, mode from modes;

-- The runs that had a reminder kept from them by an operator.
create index deliveries_withheld on deliveries (run_id) where reason in ('off', 'shadow', 'muted');
create index reviews_while_muted on reviews (run_id) where verdict = 'suppressed' and reason = 'the run is muted';

-- The distinct words of a text, for both tasks and searches. Postgres's own parser would keep a path or a URL as one
-- word. Chinese and Japanese have no spaces, so each character is a word. The cuts keep within a tsvector's 1 MB.
create function words_of(text) returns text[] language sql immutable as $$
  select coalesce(array_agg(distinct left(word, 64)), '{}')
  from regexp_split_to_table(
    regexp_replace(lower(left($1, 250000)), '[\u3040-\u30ff\u3400-\u9fff]', ' \& ', 'g'),
    '[\u0001-/:-@[-`{-\u00bf\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]+') word
  where word <> ''
$$;

-- The words of each run's id and task. In `runs`, this index would be written again at every step.
create table run_words (
  run_id text primary key,
  words tsvector not null
);
insert into run_words select id, array_to_tsvector(words_of(id || ' ' || task)) from runs where task is not null;
create index run_words_by_word on run_words using gin (words);

-- What an evaluation needs from a run's steps. Sums are numeric, so that they do not depend on the order of the rows.
create view computed_run_totals as
select r.id as run_id, r.reward is not null or (r.parent_id is not null and r.ended_at is not null) as finished,
  clock.seconds, clock.held_seconds, spending.spends,
  (select count(delivered_at) from deliveries where run_id = r.id and not objection)::int as delivered
from runs r, lateral (
  select extract(epoch from max(a.at) - min(s.at))::float8 as seconds,
    sum(greatest(0, extract(epoch from a.at - s.at)::numeric - a.latency_ms / 1000.0))::float8 as held_seconds
  from steps s, lateral (
    select at, latency_ms from actions where (run_id, step_id) = (s.run_id, s.id) order by log_offset limit 1) a
  where s.run_id = r.id
) clock, lateral (
  select coalesce(jsonb_agg(by_model order by model, usd), '[]') as spends from (
    select model, sum(cost_usd::numeric) as usd,
      case when every(usage is not null) then jsonb_build_object(
        'inputTokens', sum((usage->>'inputTokens')::numeric),
        'outputTokens', sum((usage->>'outputTokens')::numeric),
        'cacheReadTokens', sum((usage->>'cacheReadTokens')::numeric),
        'cacheWriteTokens', sum((usage->>'cacheWriteTokens')::numeric)) end as usage
    from (
      select model, cost_usd, usage from actions where run_id = r.id and (error is null or usage is not null)
      union all
      -- A reply that a check kept from the agent was paid for too.
      select r.model, cost_usd, usage from resolutions where run_id = r.id and (usage is not null or cost_usd is not null)
    ) paid
    group by model, cost_usd is null) by_model
) spending;

-- The same, stored for the runs that are finished, so that an evaluation reads none of their steps.
create table run_totals (
  run_id text primary key,
  seconds double precision,
  held_seconds double precision,
  spends jsonb not null,
  delivered int not null
);
insert into run_totals select run_id, seconds, held_seconds, spends, delivered from computed_run_totals where finished;

-- A failure from before the running coaches started says nothing about their settings.
alter table coaches add column started_at timestamptz not null default now();

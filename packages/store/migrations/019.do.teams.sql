-- The view gains the column `owner`, by which a team's runs are found through their index.
create or replace view run_summaries as
select r.id, r.title, r.origin, r.task_key, r.parent_id, r.forked_from_run, r.model,
  jsonb_strip_nulls(jsonb_build_object('arm', b.arm)) || r.labels as labels,
  r.started_at, r.last_at, r.ended_at, r.end_reason, r.reward, r.muted, r.imported,
  r.steps, r.observed, r.failures, r.failing, r.input_tokens, r.output_tokens, r.cost_usd,
  coalesce(b.covered, 0) as covered, coalesce(b.reminded, 0) as reminded, coalesce(b.silent, 0) as silent,
  coalesce(b.suppressed, 0) as suppressed, coalesce(b.skipped, 0) as skipped, coalesce(b.failed, 0) as failed,
  b.last_verdict, b.last_reason, coalesce(b.tokens, 0) as memory_tokens,
  case when b.unpriced > 0 then null else coalesce(b.cost_usd, 0) end as memory_cost_usd,
  case when r.ended_at is null and not r.imported then
    array_remove(array[case when r.failing >= 3 then 'failing' end, b.trouble], null) else '{}' end as attention,
  team_of(r.owner) as team, r.owner
from runs r left join banks b on b.run_id = r.id and b.generation = 'live';

-- A search for every word, or its start. Postgres works an immutable function out before it plans, and so knows how
-- common the words are. `words_of` leaves no punctuation, so no word can be taken for an operator.
create function search_query_of(search text) returns tsquery language sql immutable as $$
  select string_agg(word || ':*', ' & ')::tsquery from unnest(words_of(search)) word
$$;

-- From here on, the projector counts each team's deliveries too.
insert into team_activity
select substr(owner, 6), seconds, date_bin(seconds * interval '1 second', coalesce(delivered_at, expired_at), 'epoch'),
  case when delivered_at is null then 'expired' else 'delivered' end, partition, count(*)
from deliveries join runs on id = run_id, (values (60), (3600)) grains (seconds)
where owner like 'team:%' and not objection group by 1, 2, 3, 4, 5
on conflict do nothing;

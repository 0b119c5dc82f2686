-- `lesson` is the whole state of the fold in packages/lessons. The other columns repeat what queries filter on.
create table lessons (
  id text primary key,
  team text,
  -- The fingerprint of the plain token whose runs taught it.
  owner text,
  state text not null,
  proposed_at timestamptz not null,
  -- The runs of its evidence.
  run_ids text[] not null,
  lesson jsonb not null
);
create index lessons_by_time on lessons (proposed_at, id);
create index lessons_by_run on lessons using gin (run_ids);

alter table reviews add column lessons_seen text[] not null default '{}';
alter table checks add column lessons_seen text[] not null default '{}';
create index reviews_by_lesson on reviews using gin (cites) where verdict = 'reminded' and lessons_seen <> '{}';
create index checks_by_lesson on checks using gin (cites) where outcome = 'objected';

create view bi_lessons as
select id as lesson_id, coalesce(team, team_of(owner)) as team, state, lesson->>'source' as source,
  lesson->>'content' as content, lesson->'when'->>'tool' as when_tool, lesson->'when'->>'arguments' as when_arguments,
  lesson->'when'->>'failure' as when_failure, lesson->'labels' as labels, lesson->>'agentKind' as agent_kind,
  lesson->>'remedy' as remedy, (lesson->'enforce')::boolean as enforce, run_ids as evidence_run_ids,
  (select count(distinct step->>'taskHash') from jsonb_array_elements(lesson->'evidence') step) as tasks,
  proposed_at, lesson->>'author' as author,
  to_timestamp((lesson->'activePeriods'->-1->>'from')::float8 / 1000) as activated_at,
  lesson->>'approvedBy' as approved_by, to_timestamp((lesson->'retirement'->>'at')::float8 / 1000) as retired_at,
  lesson->'retirement'->>'reason' as retirement_reason, lesson->'retirement'->>'detail' as retirement_detail
from lessons;

create view bi_lessons_seen as
select run_id, generation, lesson_id, 'review' as kind, id as review_id, last_step as step, at,
  verdict = 'reminded' and lesson_id = any(cites) as cited
from reviews, unnest(lessons_seen) lesson_id
union all
select run_id, generation, lesson_id, 'check', id, step, at, outcome = 'objected' and lesson_id = any(cites)
from checks, unnest(lessons_seen) lesson_id;

-- Why a gateway cannot read the lessons' topic, if so.
alter table gateways add column lessons_fault text;

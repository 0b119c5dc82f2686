-- What learning remembers of a run between its steps. A run that began before this migration has no row, and teaches nothing.
create table analytics_lesson_runs (
  run_id text primary key,
  -- Its kind of agent, unless a label names one.
  prompt_kind text not null,
  task_hash text not null,
  notes json not null
) with (fillfactor = 70);

-- What a run showed about one subject: its first use of a thing, or a failure and what it did next.
create table analytics_lesson_facts (
  run_id text not null,
  subject text not null,
  -- The team, the owner and the kind of agent, as a JSON array.
  scope text not null,
  task_hash text not null,
  at timestamptz not null,
  failed boolean not null,
  fact json not null,
  -- The transaction that last changed it, until the lessons reflect that change.
  pending bigint,
  primary key (run_id, subject)
);
create index analytics_lesson_facts_by_subject on analytics_lesson_facts (scope, subject, at desc);
create index analytics_lesson_facts_failed on analytics_lesson_facts (scope, subject) where failed;
create index analytics_lesson_facts_pending on analytics_lesson_facts (pending) where pending is not null;

-- Each live reminder or objection that cited a lesson. For an objection, review_id is the check's id.
create table analytics_lesson_uses (
  run_id text not null,
  review_id text not null,
  lesson_id text not null,
  at timestamptz not null,
  objection boolean not null,
  followed boolean,
  worked boolean,
  -- When to look at the run's next steps again. Null once they can change nothing.
  due_at timestamptz default now(),
  looks int not null default 0,
  primary key (run_id, review_id, lesson_id)
);
create index analytics_lesson_uses_by_lesson on analytics_lesson_uses (lesson_id, at desc);
create index analytics_lesson_uses_due on analytics_lesson_uses (due_at) where due_at is not null;

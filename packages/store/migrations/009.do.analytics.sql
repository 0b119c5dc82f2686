-- Alerts name a run's labels, and imports raise none.
alter table analytics_runs
  add column labels jsonb not null default '{}',
  add column origin text,
  -- Whether its newest step comes from a recording.
  add column imported boolean not null default false;
update analytics_runs a set (labels, origin, imported) = (r.labels, r.origin, r.imported) from runs r where r.id = a.run_id;

-- An imported run counts toward a failure, and not toward its alert. Those read before this migration count toward both.
alter table analytics_run_failures add column imported boolean not null default false;
alter table analytics_failures add column imported_runs int not null default 0;

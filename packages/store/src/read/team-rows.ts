import { quoted } from "../database.ts";

/** The columns of each table and view. */
export type Columns = ReadonlyMap<string, string[]>;

interface Scope {
  /** Quoted. */
  schema: string;
  team: string;
  /** A list of SQL literals: the values of `runs.owner` that are the team's. */
  owners: string;
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** These hold only positions in the log, and hashes that are of no use without the id that was hashed. */
const SHARED = new Set(["offsets", "analytics_offsets", "forgotten"]);

function isOwnRun(runId: string, { schema, owners }: Scope): string {
  return `exists (select from ${schema}.runs own where own.id = ${runId} and own.owner in (${owners}))`;
}

/** Whether one of the team's runs has `t.label`, which is written KEY=VALUE. */
function hasLabel({ schema, owners }: Scope): string {
  return `exists (select from ${schema}.runs where owner in (${owners})
    and labels ->> split_part(t.label, '=', 1) = substr(t.label, strpos(t.label, '=') + 1) offset 0)`;
}

/** The fleet's switches that reach the team: the general one, and those of labels that its runs have. */
function reachingSwitches(table: string, scope: Scope): string {
  return `select * from ${scope.schema}.${table} t where label = '' or ${hasLabel(scope)}`;
}

function failuresOf({ schema, owners }: Scope): string {
  return `select met.failure_id as id, f.tool, f.pattern, met.runs, met.occurrences, met.first_at, met.last_at from (
      select failure_id, sum(runs)::int as runs, sum(occurrences) as occurrences, min(first_at) as first_at, max(last_at) as last_at
      from ${schema}.analytics_owner_failures where owner in (${owners}) group by 1
    ) met left join ${schema}.analytics_failures f on f.id = met.failure_id`;
}

/** The tables and views whose rows for a team are not simply those that name one of its runs. */
const SPECIAL: Record<string, (scope: Scope) => string> = {
  run_summaries: ({ schema, owners }) => `select * from ${schema}.run_summaries where owner in (${owners})`,
  modes: (scope) => reachingSwitches("modes", scope),
  mode_switches: (scope) => reachingSwitches("mode_switches", scope),
  reached_caps: (scope) =>
    `select * from ${scope.schema}.reached_caps t where team = ${literal(scope.team)} or team = '' and ${hasLabel(scope)}`,
  // A plain token's lessons follow it into a team.
  lessons: ({ schema, team, owners }) =>
    `select * from ${schema}.lessons where team = ${literal(team)} or owner in (${owners})`,
  analytics_failures: failuresOf,
  activity: ({ schema, team }) =>
    `select seconds, start, measure, partition, value from ${schema}.team_activity where team = ${literal(team)}`,

  // A report names other teams and their labels, and counts their work.
  coaches: ({ schema, team }) => `
    select id, seen_at, started_at, jsonb_build_object(
      'memory', given -> 'memory', 'partitions', given -> 'partitions',
      'description', '[]'::jsonb, 'inFlight', 0, 'waiting', 0,
      'pricing', case when jsonb_typeof(given -> 'pricing') = 'object'
        then (given -> 'pricing') - 'byLabel' - 'teamDailyTokens' - 'teamDailyUsd' end,
      'budget', coalesce(given -> 'teamBudgets' -> ${literal(team)}, given -> 'teamBudgets' -> '*', given -> 'budget'),
      'fleetBudget', given -> 'budget',
      'backlogWaits', (select jsonb_agg(wait) from jsonb_array_elements(given -> 'backlogWaits') wait
        where wait ->> 'team' = ${literal(team)})
    )::json as report from ${schema}.coaches, lateral (select report::jsonb as given) parsed`,
};

/** A query for the team's rows of a table or view. One that does not say whose its rows are has none. */
export function teamRowsOf(name: string, columns: Columns, scope: Scope): string {
  const special = Object.hasOwn(SPECIAL, name) ? SPECIAL[name] : undefined;
  if (special) return special(scope);
  const all = `select * from ${scope.schema}.${quoted(name)} t`;
  const has = (column: string): boolean => columns.get(name)?.includes(column) ?? false;
  if (SHARED.has(name)) return all;
  if (has("run_id")) return `${all} where ${isOwnRun("t.run_id", scope)}`;
  if (has("team")) return `${all} where team = ${literal(scope.team)}`;
  if (has("owner")) return `${all} where owner in (${scope.owners})`;
  return `${all} where false`;
}

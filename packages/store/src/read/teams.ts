import type { Spending } from "@onbook/memory";
import type { Mode } from "@onbook/schemas";
import type { Sql } from "../database.ts";

export interface TokenTeam {
  /** The token's fingerprint. */
  owner: string;
  team: string;
}

export function readTokenTeams(sql: Sql): Promise<TokenTeam[]> {
  return sql.query("select owner, team from token_teams");
}

/** Those of these plain tokens' fingerprints that own a run. */
export async function ownersWithRuns(sql: Sql, owners: string[]): Promise<string[]> {
  const rows = await sql.query<{ given: string }>(
    "select given from unnest($1::text[]) given where exists (select from runs where owner = given)",
    [owners],
  );
  return rows.map((row) => row.given);
}

export interface TeamMode {
  team: string;
  /** Empty for the whole team. */
  label: string;
  mode: Mode;
}

/** The teams' switches that are in force. */
export function readTeamModes(sql: Sql): Promise<TeamMode[]> {
  return sql.query(
    `select * from (
       select distinct on (team, label) team, label, mode from team_mode_switches order by team, label, log_offset desc
     ) newest where mode is not null`,
  );
}

export interface RunOwnership {
  id: string;
  owner: string | null;
  team: string | null;
}

/** Runs that the tables do not hold are left out. */
export function readOwnership(sql: Sql, runIds: Iterable<string>): Promise<RunOwnership[]> {
  return sql.query("select id, owner, team_of(owner) as team from runs where id = any($1)", [
    [...new Set(runIds)],
  ]);
}

/** An expression for each team's memory spending, as JSON, in the 24 hours from the parameter `$1`. */
export const SPENDING_BY_TEAM = `(select coalesce(json_object_agg(team, spent), '{}') from (
  select team, json_build_object(
    'tokens', coalesce(sum(value) filter (where measure = 'memoryTokens'), 0),
    'usd', coalesce(sum(value) filter (where measure = 'memoryMicroUsd'), 0) / 1e6) as spent
  from team_activity where seconds = 3600 and start >= $1 and start < $1::timestamptz + interval '24 hours'
  group by team) by_team)`;

export type SpendingByTeam = Record<string, Spending>;

import type { ModeSwitch } from "@onbook/evaluation";
import type { Sql } from "../database.ts";
import { json, select } from "../values.ts";
import { IS_LIVE } from "./ranking.ts";

/** Every switch of a mode, in order of time. */
export function readModeSwitches(sql: Sql): Promise<ModeSwitch[]> {
  return sql.query(`select null as team, label, mode, at from mode_switches
     union all select team, label, mode, at from team_mode_switches order by at, label`);
}

export interface ModeMatches {
  runs: number;
  liveRuns: number;
}

/** Counts the runs that have all these labels. A gateway never sees the arm that a coach gives, so that is no match. */
export async function countModeMatches(sql: Sql, labels: Record<string, string>): Promise<ModeMatches> {
  const [counts] = await select<ModeMatches>(
    sql,
    `select count(*) as runs, count(*) filter (where ${IS_LIVE}) as live_runs from runs where labels @> $1::jsonb`,
    [json(labels)],
  );
  return counts as ModeMatches;
}

import type { Sql } from "../database.ts";
import { matching, type RunFilter } from "./filter.ts";
import { type RunSummary, selectSummaries } from "./runs.ts";

/** Written as the index `runs_open` is, so that live runs are found without reading the others. */
export const IS_LIVE = "ended_at is null and not imported";

/** A condition on `run_summaries`, given the parameter that holds the ids of the looping runs. */
export function needsAttention(looping: string): string {
  return `${IS_LIVE} and (attention <> '{}' or id in (select unnest(${looping}::text[])))`;
}

export function withLoops<Run extends RunSummary>(runs: Run[], looping: string[]): Run[] {
  const ids = new Set(looping);
  return runs.map((run) =>
    ids.has(run.id) && !run.endedAt && !run.imported
      ? { ...run, attention: ["looping", ...run.attention] }
      : run,
  );
}

const TIERS_IN = { all: [0, 1, 2], attention: [0], live: [0, 1], ended: [2] };

export type RunState = keyof typeof TIERS_IN;
export type Rank = [lastAt: string, id: string, tier: number];

export function rankOf(run: RunSummary): Rank {
  const tier = run.attention.length > 0 ? 0 : run.endedAt || run.imported ? 2 : 1;
  return [run.lastAt.toISOString(), run.id, tier];
}

/** Runs that need attention, then the other live ones, then the rest; in each, the most recently active first. */
export async function readRankedRuns(
  sql: Sql,
  { state, looping, ...filter }: RunFilter & { state: RunState; looping: string[] },
  limit: number,
  after?: Rank,
): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (const tier of TIERS_IN[state]) {
    if (tier < (after?.[2] ?? 0) || runs.length === limit) continue;
    const place = after?.[2] === tier ? after.slice(0, 2) : null;
    const parameters: unknown[] = [limit - runs.length, ...(place ?? [])];
    const needs = (): string => needsAttention(`$${parameters.push(looping)}`);
    const inTier = tier === 0 ? needs() : tier === 1 ? `${IS_LIVE} and not (${needs()})` : `not (${IS_LIVE})`;
    const found = await selectSummaries(
      sql,
      `select * from run_summaries
       where ${inTier} and ${place ? "(last_at, id) < ($2::timestamptz, $3) and" : ""} ${matching(filter, parameters)}
       order by last_at desc, id desc limit $1`,
      parameters,
    );
    runs.push(...found);
  }
  return runs;
}

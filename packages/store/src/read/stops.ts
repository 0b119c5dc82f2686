import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** Anybody can name any run as a parent, so the link counts only within one owner or team. */
const IS_CHILD = `child.parent_id = parent.id
  and (child.owner is not distinct from parent.owner or team_of(child.owner) = team_of(parent.owner))`;

/** The run `$1` and those above it. UNION ends the walk even if parents form a circle. */
const ANCESTORS = `ancestors as (
  select id, parent_id, owner from runs where id = $1
  union select parent.id, parent.parent_id, parent.owner from ancestors child join runs parent on ${IS_CHILD})`;

function descendantsOf(start: string): string {
  return `family as (
    select id, parent_id, owner, steps, cost_usd from runs where id in (${start})
    union select child.id, child.parent_id, child.owner, child.steps, child.cost_usd
    from family parent join runs child on ${IS_CHILD})`;
}

/** A run that is stopped, or is a sub-agent of one that is. */
export interface StoppedRun {
  id: string;
  parentId: string | null;
  owner: string | null;
  /** False for a sub-agent that has no stop of its own. */
  stopped: boolean;
  reason: string | null;
}

export function readStoppedRuns(sql: Sql): Promise<StoppedRun[]> {
  return select(
    sql,
    `with recursive ${descendantsOf("select run_id from stops where stopped")}
     select id, parent_id, owner, coalesce(stopped, false) as stopped, reason
     from family left join stops on run_id = id order by id`,
  );
}

export interface Stop {
  runId: string;
  at: Date;
  reason: string | null;
  operator: string | null;
}

/** The stops that hold a run: those of the runs above it first, and then its own. */
export function readStops(sql: Sql, runId: string): Promise<Stop[]> {
  return select(
    sql,
    `with recursive ${ANCESTORS}
     select run_id, at, reason, operator from stops join ancestors on id = run_id where stopped order by id = $1, at`,
    [runId],
  );
}

/** Says of each run whether a stop holds it: its own, or that of a run above it. */
export async function withStops<Run extends { id: string }>(
  sql: Sql,
  runs: Run[],
): Promise<(Run & { stopped: boolean })[]> {
  if (runs.length === 0) return [];
  const rows = await sql.query<{ asked: string }>(
    `with recursive ancestors as (
       select id as asked, id, parent_id, owner from runs where id = any($1)
       union select asked, parent.id, parent.parent_id, parent.owner from ancestors child join runs parent on ${IS_CHILD})
     select asked from ancestors join stops on run_id = id where stopped`,
    [runs.map(({ id }) => id)],
  );
  const stopped = new Set(rows.map(({ asked }) => asked));
  return runs.map((run) => ({ ...run, stopped: stopped.has(run.id) }));
}

/** What a run and all its sub-agents have used. */
export interface FamilyUsage {
  rootId: string;
  owner: string | null;
  steps: number;
  usd: number;
  /** The same figures when the run was last let go on after a stop. */
  usedSteps: number;
  usedUsd: number;
}

/** The usage of the topmost run above this one, or of this one if it has no parent. Null if the tables lack it. */
export async function readFamilyUsage(sql: Sql, runId: string): Promise<FamilyUsage | null> {
  const [usage] = await select<FamilyUsage>(
    sql,
    `with recursive ${ANCESTORS},
     root as (select id, owner from ancestors order by coalesce(parent_id in (select id from ancestors), false), id limit 1),
     ${descendantsOf("select id from root")}
     select id as root_id, owner, (select sum(steps)::int from family) as steps,
       (select coalesce(sum(cost_usd), 0) from family) as usd,
       coalesce(used_steps, 0) as used_steps, coalesce(used_usd, 0) as used_usd
     from root left join stops on run_id = id`,
    [runId],
  );
  return usage ?? null;
}

/** A team's runs, or those with a label. */
export type Spenders = { team: string } | { key: string; value: string };

/** What the live agents of each of `spenders` are known to have spent on a UTC day, in dollars. */
export async function readDailySpending(
  sql: Sql,
  day: string,
  spenders: readonly Spenders[],
): Promise<number[]> {
  const parameters: unknown[] = [day];
  const bind = (value: string): string => `$${parameters.push(value)}::text`;
  const sums = spenders.map((who) => {
    const condition =
      "team" in who
        ? `team_of(owner) = ${bind(who.team)}`
        : `labels ->> ${bind(who.key)} = ${bind(who.value)}`;
    return `coalesce(sum(nano_usd) filter (where ${condition}), 0) / 1e9`;
  });
  const [row] = await sql.query<{ sums: number[] }>(
    `select to_json(array[${sums.join(", ")}]) as sums from run_costs join runs on id = run_id
     where day = $1::text::date and spender = 'agent' and not imported`,
    parameters,
  );
  return row?.sums ?? [];
}

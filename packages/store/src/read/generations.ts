import { LIVE, type Verdict } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { readBank, type StoredBank } from "./bank.ts";
import { matching, type RunFilter } from "./filter.ts";

export interface Generation {
  name: string;
  /** The memory settings that its replay changed. */
  settings: string;
  requestedAt: Date;
  runs: number;
  steps: number;
  covered: number;
}

/** Every generation but `live`, the newest first. */
export function readGenerations(sql: Sql): Promise<Generation[]> {
  return select(
    sql,
    `select generation as name, (array_agg(settings order by requested_at))[1] as settings,
       min(requested_at) as requested_at, count(*) as runs, sum(target) as steps, sum(covered) as covered
     from banks where generation <> '${LIVE}' and settings is not null group by 1 order by 3 desc`,
  );
}

/** One generation's figures, over some runs. It counts verdicts by kind. */
export interface Side extends Record<Verdict, number> {
  generation: string;
  covered: number;
  entries: number;
  tokens: number;
  /** Null if any review's price is unknown. */
  costUsd: number | null;
}

/** Over the runs that are in both generations. */
export interface Comparison {
  a: Side;
  b: Side;
  runCount: number;
  /** Those that differ most in their count of reminders. */
  runs: { id: string; a: Side; b: Side }[];
}

const COUNTS = [
  "covered",
  "reminded",
  "silent",
  "suppressed",
  "skipped",
  "failed",
  "entries",
  "tokens",
] as const;
const MOST_RUNS = 100;

function sideOf(bank: string): string {
  const entries = `(select count(*) from mutations where run_id = ${bank}.run_id and generation = ${bank}.generation
    and replaced_step is null and kind <> 'status')`;
  const counts = COUNTS.map((name) => `'${name}', ${name === "entries" ? entries : `${bank}.${name}`}`);
  return `json_build_object('generation', ${bank}.generation, ${counts.join(", ")},
    'costUsd', case when ${bank}.unpriced = 0 then ${bank}.cost_usd end)`;
}

function total(generation: string, sides: Side[]): Side {
  const sum = (of: (side: Side) => number): number => sides.reduce((sofar, side) => sofar + of(side), 0);
  const counts = Object.fromEntries(COUNTS.map((name) => [name, sum((side) => side[name])]));
  const priced = sides.every((side) => side.costUsd !== null);
  return { generation, ...counts, costUsd: priced ? sum((side) => side.costUsd ?? 0) : null } as Side;
}

export async function compareGenerations(
  sql: Sql,
  a: string,
  b: string,
  runId?: string,
): Promise<Comparison> {
  const runs = await sql.query<Comparison["runs"][number]>(
    `select a.run_id as id, ${sideOf("a")} as a, ${sideOf("b")} as b from banks a join banks b using (run_id)
     where a.generation = $1 and b.generation = $2 and ($3::text is null or a.run_id = $3)
     order by abs(a.reminded - b.reminded) desc, a.run_id`,
    [a, b, runId ?? null],
  );
  const sides = (side: "a" | "b"): Side[] => runs.map((run) => run[side]);
  return {
    a: total(a, sides("a")),
    b: total(b, sides("b")),
    runCount: runs.length,
    runs: runs.slice(0, MOST_RUNS),
  };
}

type Said = { verdict: Verdict; reason: string | null; reminder: string | null } | null;

export interface RunComparison extends Pick<Comparison, "a" | "b"> {
  id: string;
  /** Each step at which a review of either generation ends. */
  steps: { step: number; a: Said; b: Said }[];
  banks: { a: StoredBank; b: StoredBank };
}

export async function compareRun(sql: Sql, a: string, b: string, id: string): Promise<RunComparison> {
  const said = (generation: string): string =>
    `(select last_step as step, json_build_object('verdict', verdict, 'reason', reason, 'reminder', reminder) as said
      from reviews where run_id = $1 and generation = ${generation})`;
  const steps = await sql.query<RunComparison["steps"][number]>(
    `select step, a.said as a, b.said as b from ${said("$2")} a full join ${said("$3")} b using (step) order by step`,
    [id, a, b],
  );
  const sides = await compareGenerations(sql, a, b, id);
  const banks = { a: await readBank(sql, id, a), b: await readBank(sql, id, b) };
  return { id, a: sides.a, b: sides.b, steps, banks };
}

export interface Replayable {
  id: string;
  /** How many of its steps have no verdict in the generation yet. */
  steps: number;
}

export function readReplayable(
  sql: Sql,
  filter: RunFilter,
  generation: string,
  limit: number,
): Promise<Replayable[]> {
  const parameters: unknown[] = [generation, limit];
  return sql.query(
    `select id, observed - coalesce((select covered from banks where run_id = id and generation = $1), 0) as steps
     from run_summaries where observed > 0 and ${matching(filter, parameters)} order by id limit $2`,
    parameters,
  );
}

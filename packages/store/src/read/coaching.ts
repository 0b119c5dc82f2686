import type { Action, Bank, LessonUse, Section, Spending, Step } from "@onbook/memory";
import type { ForkPoint } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import type { RunRow } from "../project/run-row.ts";
import { select } from "../values.ts";
import { readBank } from "./bank.ts";
import type { Offsets } from "./offsets.ts";
import { SPENDING_BY_TEAM, type SpendingByTeam } from "./teams.ts";

export interface BankId {
  runId: string;
  generation: string;
}

/** What coaches have written about a run in one generation. */
export interface ReviewProgress {
  bank: Bank;
  covered: number;
  read: number;
  sequence: number;
  reminders: { step: number; text: string }[];
  lessonUses: LessonUse[];
  spent: Spending;
  /** With the replaced sections that a prompt may still show. */
  digest: Section[];
  /** The ids of the operators' edits that are in the bank's history. */
  appliedCommands: string[];
  /** The ids of its checks. */
  checked: string[];
}

export interface LoggedStep extends Step {
  id: string;
  offset: number;
  late: boolean;
  imported: boolean;
  traceparent: string | null;
}

/** What it takes to fold a run's further records. */
export interface SeenInRun {
  steps: string[];
  /** A step's id and an attempt's, with a newline between them. */
  attempts: string[];
  /** Actions that came before their step, oldest first. */
  earlyActions: { stepId: string; action: Action }[];
}

/** A run as `agent.steps` describes it before the offset `next`. */
export interface RunSnapshot {
  next: number;
  run: RunRow;
  forgotten: boolean;
  /** Steps up to this one are backlog. */
  target: number;
  /** A replay's settings, as JSON. */
  settings: string | null;
  /** The latest steps that have a verdict, and the first that have none. */
  steps: LoggedStep[];
  /** Null for a replay, and if `steps` stops short of the run's newest. */
  seen: SeenInRun | null;
}

export interface CoachedRun {
  snapshot: RunSnapshot;
  /** Null unless this is a first load. */
  progress: ReviewProgress | null;
  /** How far the tables were projected. */
  offsets: Offsets;
}

/** The bank at the place where a fork branched off. Another owner's run gives nothing. */
export async function readForkedBank(
  sql: Sql,
  from: ForkPoint,
  generation: string,
  owner: string | null,
): Promise<Bank | null> {
  const [point] = await sql.query<{ number: number | null }>(
    `select (select number from steps where run_id = $1 and id = $2) from runs
     where id = $1 and (owner is not distinct from $3 or team_of(owner) = team_of($3))`,
    [from.runId, from.stepId, owner],
  );
  return point ? readBank(sql, from.runId, generation, point.number ?? undefined) : null;
}

/** Banks of the partition that have imported or replayed steps still to review. */
export function readBacklog(sql: Sql, partition: number, limit: number, after?: BankId): Promise<BankId[]> {
  return select(
    sql,
    prepared(`select run_id, generation from banks b where partition = $1 and covered < target and (run_id, generation) > ($3, $4)
       and exists (select from steps where run_id = b.run_id and number > covered and number <= target)
     order by run_id, generation limit $2`),
    [partition, limit, after?.runId ?? "", after?.generation ?? ""],
  );
}

/** What the fleet has spent since `since`, a whole hour, and how far into `memory.reviews` that reaches. */
export async function readSpending(
  sql: Sql,
  since: number,
): Promise<Spending & { offsets: Record<number, number>; teams: SpendingByTeam }> {
  const [row] = await sql.query<Spending & { offsets: Record<number, number>; teams: SpendingByTeam }>(
    `select coalesce(sum(value) filter (where measure = 'memoryTokens'), 0) as tokens,
       coalesce(sum(value) filter (where measure = 'memoryMicroUsd'), 0) / 1e6 as usd,
       (select coalesce(json_object_agg(partition, next), '{}') from offsets where topic = 'memory.reviews') as offsets,
       ${SPENDING_BY_TEAM} as teams
     from activity where seconds = 3600 and start >= $1 and start < $1::timestamptz + interval '24 hours'`,
    [new Date(since)],
  );
  return row as NonNullable<typeof row>;
}

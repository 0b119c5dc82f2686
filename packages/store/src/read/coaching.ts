import {
  type Action,
  BATCH_STEPS,
  type Bank,
  HISTORY_STEPS,
  type LessonUse,
  MOST_LESSON_USES,
  RECENT_REMINDERS,
  type Section,
  SHOWN_WITHIN_STEPS,
  type Spending,
  type Step,
} from "@onbook/memory";
import type { ForkPoint } from "@onbook/schemas";
import type { Database, Sql } from "../database.ts";
import { prepared, TRANSACTION_BY_KEY } from "../prepared.ts";
import { forgottenAmong } from "../project/forget.ts";
import { newRun, type RunRow } from "../project/run-row.ts";
import { select } from "../values.ts";
import { readBank } from "./bank.ts";
import { sectionsWhere } from "./digests.ts";
import { type Offsets, readOffsets } from "./offsets.ts";
import { ACTION_OF_STEP } from "./steps.ts";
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

/** A page reads this many reviewed steps again, since with two gateways an action can arrive a few steps late. */
const REREAD_STEPS = 4;
const ACTION = "json_build_object('text', a.text, 'reasoning', a.reasoning, 'toolCalls', a.tool_calls)";

/** After a rebuild under a retention, a run's first step may have any number. */
const READ_SNAPSHOT = prepared(`
  select ${Object.keys(newRun("", 0, 0)).map((column) => `r.${column}`)}, b.settings, coalesce(b.target, 0) as target,
    (select policy from steps where run_id = $1 and number <= page.covered - $4 and policy is not null
     order by number desc limit 1) as "policyBefore",
    page.covered,
    (select coalesce(json_agg(json_build_object(
        'number', s.number, 'id', s.id, 'offset', s.log_offset, 'late', s.late, 'compaction', s.compaction,
        'observedAt', round(extract(epoch from s.at) * 1000), 'imported', s.imported, 'policy', s.policy, 'traceparent', s.traceparent, 'observation', s.observation,
        'action', case when a.id is not null then ${ACTION} end) order by s.number), '[]')
     from steps s ${ACTION_OF_STEP} where s.run_id = $1 and s.number > page.covered - $4 and s.number <= last) as page,
    case when $2 = 'live' and coalesce(r.observed, 0) <= last then json_build_object(
      'steps', array(select id from steps where run_id = $1),
      'attempts', array(select step_id || e'\\n' || id from actions where run_id = $1),
      'earlyActions', array(select json_build_object('stepId', step_id, 'action', ${ACTION}) from actions a
        where run_id = $1 and error is null and not exists (select from steps where run_id = $1 and id = a.step_id offset 0)
        order by log_offset)) end as seen
  from (select) one left join runs r on r.id = $1 left join banks b on b.run_id = $1 and b.generation = $2,
    lateral (select coalesce($3, b.covered, 0) as covered) page,
    lateral (select greatest(page.covered, (select min(number) - 1 from steps where run_id = $1)) + ${BATCH_STEPS} as last) bound`);

/** An operator's edit comes with no review, and a retention can take a run's mutations, so either sequence may be short. */
const READ_PROGRESS = prepared(`
  select coalesce(covered, 0) as covered, coalesce(read_through, 0) as read,
    greatest(0, sequence, (select max(sequence) from mutations where run_id = $1 and generation = $2)) as sequence,
    json_build_object('tokens', coalesce(tokens, 0), 'usd', coalesce(cost_usd, 0)) as spent,
    (select coalesce(json_agg(r order by step), '[]') from (
       select last_step as step, reminder as text from reviews where run_id = $1 and generation = $2 and verdict = 'reminded'
       union all select step, objection from checks where run_id = $1 and generation = $2 and outcome = 'objected'
       order by step desc limit ${RECENT_REMINDERS}) r
    ) as reminders,
    (select coalesce(json_agg(u order by step), '[]') from (
       select id, step, spoke and id = any(cites) as said from (
         select lessons_seen, cites, last_step as step, verdict = 'reminded' as spoke from reviews
         where run_id = $1 and generation = $2 and lessons_seen <> '{}'
         union all select lessons_seen, cites, step, outcome = 'objected' from checks
         where run_id = $1 and generation = $2 and lessons_seen <> '{}') seen, unnest(lessons_seen) id
       order by step desc limit ${MOST_LESSON_USES}) u
    ) as lesson_uses,
    ${sectionsWhere(`(replaced_step + ${SHOWN_WITHIN_STEPS} < read_through) is not true`)} as digest,
    array(select id from checks where run_id = $1 and generation = $2) as checked,
    array(select cause_id from mutations where run_id = $1 and generation = $2 and actor = 'operator') as applied_commands
  from (select) one left join banks on run_id = $1 and generation = $2`);

type SnapshotRow = RunRow &
  Pick<RunSnapshot, "target" | "settings" | "seen"> & {
    page: LoggedStep[];
    policyBefore: string | null;
    covered: number;
  };

/** A run at one moment: all that a coach needs to load it or, given how far it is `covered`, its next page of steps. */
export function readCoachedRun(
  database: Database,
  partition: number,
  { runId, generation }: BankId,
  coveredSoFar: number | null,
): Promise<CoachedRun> {
  return database.transaction(async (sql) => {
    await sql.script(`set transaction isolation level repeatable read; ${TRANSACTION_BY_KEY}`);
    const first = coveredSoFar === null;
    const [[row], offsets, forgotten, [progress], bank] = await Promise.all([
      sql.query<SnapshotRow>(READ_SNAPSHOT, [
        runId,
        generation,
        coveredSoFar,
        first ? HISTORY_STEPS : REREAD_STEPS,
      ]),
      readOffsets(sql, [partition]),
      forgottenAmong(sql, [runId]),
      first ? select<ReviewProgress>(sql, READ_PROGRESS, [runId, generation]) : [],
      first ? readBank(sql, runId, generation) : null,
    ]);
    const { page, policyBefore, seen, target, settings, covered, ...stored } = row as SnapshotRow;
    // A coach lets go of old steps, so each carries the policy in force.
    for (const [index, step] of page.entries()) step.policy ??= page[index - 1]?.policy ?? policyBefore;
    // A retention can take all of a run's records and leave its verdicts. Its next step is numbered after those.
    const run = stored.id === null ? { ...newRun(runId, partition, 0), observed: covered } : stored;
    const next = offsets["agent.steps"]?.[partition] ?? 0;
    return {
      snapshot: { next, run, forgotten: forgotten.size > 0, target, settings, steps: page, seen },
      progress: progress && bank ? { ...progress, bank } : null,
      offsets,
    };
  });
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

import { type Bank, RECENT_REMINDERS, type Spending, type Step } from "@onbook/memory";
import type { EntryKind, ForkPoint } from "@onbook/schemas";
import type { Database, Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { select } from "../values.ts";
import { readBank } from "./bank.ts";
import { type Offsets, readOffsets } from "./offsets.ts";
import { ACTION_OF_STEP } from "./steps.ts";

export interface BankId {
  runId: string;
  generation: string;
}

/** What the coach has written about a run so far. */
export interface Reviewed {
  bank: Bank;
  covered: number;
  read: number;
  sequence: number;
  reminders: { step: number; text: string }[];
  spent: Spending;
}

export interface LoggedStep extends Step {
  id: string;
  offset: number;
  late: boolean;
  imported: boolean;
}

export type Command = { id: string } & (
  | { kind: EntryKind; content: string; entryId: null }
  | { kind: null; content: null; entryId: string }
);

/** What others have written about a run, as of one moment. */
export interface News {
  /** The offset in `agent.steps` up to which this is complete. */
  projected: number;
  /** Null unless asked for, and until the run's start arrives. */
  task: string | null;
  policy: string | null;
  labels: Record<string, string>;
  owner: string | null;
  muted: boolean;
  ended: boolean;
  forkedFrom: ForkPoint | null;
  observed: number;
  /** Steps up to this one are backlog. */
  target: number;
  /** A replay's settings, as JSON. */
  settings: string | null;
  steps: LoggedStep[];
  /** Those not yet applied, in order. */
  commands: Command[];
}

export interface NewsWanted {
  task: boolean;
  firstStep: number;
  lastStep: number;
  /** Commands before this offset are known to be applied. */
  commandsFrom: number;
}

/** One snapshot, with the offsets that say how complete it is. */
export function readReviewed(
  database: Database,
  partition: number,
  id: BankId,
): Promise<{ reviewed: Reviewed; offsets: Offsets }> {
  return database.transaction(async (sql) => {
    await sql.script("set transaction isolation level repeatable read");
    const totals = sql.query<Omit<Reviewed, "bank">>(
      `select covered, read_through as read, sequence, json_build_object('tokens', tokens, 'usd', cost_usd) as spent,
         (select coalesce(json_agg(r order by step), '[]') from (
           select last_step as step, reminder as text from reviews
           where run_id = $1 and generation = $2 and verdict = 'reminded' order by last_step desc limit $3) r
         ) as reminders
       from banks where run_id = $1 and generation = $2`,
      [id.runId, id.generation, RECENT_REMINDERS],
    );
    // An operator's edits come with no review, so the last review's count may be short.
    const sequences = sql.query<{ sequence: number }>(
      "select coalesce(max(sequence), 0) as sequence from mutations where run_id = $1 and generation = $2",
      [id.runId, id.generation],
    );
    const [[row], [newest], bank, offsets] = await Promise.all([
      totals,
      sequences,
      readBank(sql, id.runId, id.generation),
      readOffsets(sql, [partition]),
    ]);
    const reviewed = {
      ...(row ?? { covered: 0, read: 0, reminders: [], spent: { tokens: 0, usd: 0 } }),
      sequence: newest?.sequence ?? 0,
      bank,
    };
    return { reviewed, offsets };
  });
}

/** One statement, and so one snapshot. A run that is unknown or forgotten has only `projected`. */
export async function readNews(
  sql: Sql,
  partition: number,
  id: BankId,
  wanted: NewsWanted,
): Promise<News | { projected: number; observed: null }> {
  const [news] = await select<News>(
    sql,
    prepared(`select o.next as projected, r.labels, r.owner, r.muted, r.ended_at is not null as ended, r.observed, b.settings,
       coalesce(b.target, 0) as target, case when $4 then r.task end as task, case when $4 then r.policy end as policy,
       case when r.forked_from_run is not null
         then json_build_object('runId', r.forked_from_run, 'stepId', r.forked_from_step) end as forked_from,
       (select coalesce(json_agg(json_build_object(
           'number', s.number, 'id', s.id, 'offset', s.log_offset, 'late', s.late, 'imported', s.imported,
           'compaction', s.compaction, 'observation', s.observation,
           'action', case when a.id is not null
             then json_build_object('text', a.text, 'reasoning', a.reasoning, 'toolCalls', a.tool_calls) end
         ) order by s.number), '[]')
        from steps s ${ACTION_OF_STEP} where s.run_id = $2 and s.number between $5 and $6) as steps,
       (select coalesce(json_agg(json_build_object(
           'id', c.id, 'kind', c.kind, 'content', c.content, 'entryId', c.entry_id) order by c.log_offset), '[]')
        from commands c where c.run_id = $2 and $3 = 'live' and c.log_offset >= $7 and not exists (
          select from mutations where run_id = $2 and generation = $3 and actor = 'operator' and cause_id = c.id)
       ) as commands
     from offsets o left join runs r on r.id = $2 left join banks b on b.run_id = $2 and b.generation = $3
     where o.partition = $1 and o.topic = 'agent.steps'`),
    [partition, id.runId, id.generation, wanted.task, wanted.firstStep, wanted.lastStep, wanted.commandsFrom],
  );
  return news ?? { projected: 0, observed: null };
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
     where id = $1 and owner is not distinct from $3`,
    [from.runId, from.stepId, owner],
  );
  return point ? readBank(sql, from.runId, generation, point.number ?? undefined) : null;
}

/** Banks of the partition that have imported or replayed steps still to review. */
export function readBacklog(sql: Sql, partition: number, limit: number): Promise<BankId[]> {
  return select(
    sql,
    "select run_id, generation from banks where partition = $1 and covered < target order by run_id limit $2",
    [partition, limit],
  );
}

/** What the fleet has spent since `since`, a whole hour, and how far into `memory.reviews` that reaches. */
export async function readSpending(
  sql: Sql,
  since: number,
): Promise<Spending & { offsets: Record<number, number> }> {
  const [row] = await sql.query<Spending & { offsets: Record<number, number> }>(
    `select coalesce(sum(value) filter (where measure = 'memoryTokens'), 0) as tokens,
       coalesce(sum(value) filter (where measure = 'memoryMicroUsd'), 0) / 1e6 as usd,
       (select coalesce(json_object_agg(partition, next), '{}') from offsets where topic = 'memory.reviews') as offsets
     from activity where seconds = 3600 and start >= $1 and start < $1::timestamptz + interval '24 hours'`,
    [new Date(since)],
  );
  return row as NonNullable<typeof row>;
}

// The one statement with which a coach loads runs. Many runs share it, as a fleet starts them by the thousand.
import {
  BATCH_STEPS,
  HISTORY_STEPS,
  MOST_LESSON_USES,
  RECENT_REMINDERS,
  SHOWN_WITHIN_STEPS,
} from "@onbook/memory";
import type { Database } from "../database.ts";
import { prepared, TRANSACTION_BY_KEY } from "../prepared.ts";
import { forgottenHashOf } from "../project/forget.ts";
import { newRun, type RunRow } from "../project/run-row.ts";
import { bankOf, type EntryRow } from "./bank.ts";
import type { BankId, CoachedRun, LoggedStep, ReviewProgress, RunSnapshot } from "./coaching.ts";
import { sectionsWhere } from "./digests.ts";
import { type Offsets, readOffsets } from "./offsets.ts";

/** A first load, or the next page of steps of a run that is in memory and has verdicts up to step `covered`. */
export interface RunRequest extends BankId {
  covered: number | null;
}

/** A page reads this many reviewed steps again, since with two gateways an action can arrive a few steps late. */
const REREAD_STEPS = 4;
const OF_RUN = "run_id = q.run_id";
const OF_BANK = "run_id = q.run_id and generation = q.generation";

/** A step's action is its last attempt without an error. Rows become JSON faster than objects that are built by key. */
const PAGE = `(
  select coalesce(json_agg(step order by number), '[]') from (
    select s.number, s.id, s.log_offset as offset, s.late, s.compaction, s.imported, s.policy, s.traceparent, s.observation,
      round(date_part('epoch', s.at) * 1000)::bigint as "observedAt", a.text, a.reasoning, a.tool_calls as "toolCalls"
    from steps s left join lateral (
      select text, reasoning, tool_calls from actions
      where run_id = s.run_id and step_id = s.id and error is null order by log_offset desc limit 1) a on true
    where s.${OF_RUN} and s.number > page.after and s.number <= page.last) step)`;

const SEEN = `json_build_object(
  'steps', array(select id from steps where ${OF_RUN}),
  'attempts', array(select step_id || e'\\n' || id from actions where ${OF_RUN}),
  'earlyActions', array(
    select json_build_object(
      'stepId', step_id, 'action', json_build_object('text', text, 'reasoning', reasoning, 'toolCalls', tool_calls))
    from actions where ${OF_RUN} and error is null and step_id not in (select id from steps where ${OF_RUN})
    order by log_offset))`;

const REMINDERS = `(
  select coalesce(json_agg(said order by step), '[]') from (
    select last_step as step, reminder as text from reviews where ${OF_BANK} and verdict = 'reminded'
    union all select step, objection from checks where ${OF_BANK} and outcome = 'objected'
    order by step desc limit ${RECENT_REMINDERS}) said)`;

const LESSON_USES = `(
  select coalesce(json_agg(u order by step), '[]') from (
    select id, step, spoke and id = any(cites) as said from (
      select lessons_seen, cites, last_step as step, verdict = 'reminded' as spoke from reviews
      where ${OF_BANK} and lessons_seen <> '{}'
      union all select lessons_seen, cites, step, outcome = 'objected' from checks
      where ${OF_BANK} and lessons_seen <> '{}') seen, unnest(lessons_seen) id
    order by step desc limit ${MOST_LESSON_USES}) u)`;

/** An operator's edit comes with no review, and a retention can take a run's mutations, so either sequence may be short. */
const PROGRESS = `json_build_object(
  'covered', coalesce(b.covered, 0),
  'read', coalesce(b.read_through, 0),
  'sequence', greatest(0, b.sequence, (select max(sequence) from mutations where ${OF_BANK})),
  'spent', json_build_object('tokens', coalesce(b.tokens, 0), 'usd', coalesce(b.cost_usd, 0)),
  'bank', (select coalesce(json_agg(json_build_object(
      'kind', kind, 'id', entry_id, 'content', content, 'cites', cites, 'basis', basis, 'step', step, 'actor', actor)
      order by sequence), '[]')
    from mutations where ${OF_BANK} and replaced_step is null),
  'reminders', ${REMINDERS},
  'lessonUses', ${LESSON_USES},
  'digest', ${sectionsWhere(`(replaced_step + ${SHOWN_WITHIN_STEPS} < b.read_through) is not true`, OF_BANK)},
  'checked', array(select id from checks where ${OF_BANK}),
  'appliedCommands', array(select cause_id from mutations where ${OF_BANK} and actor = 'operator'))`;

/**
 * After a rebuild under a retention, a run's first step may have any number. `offset 0` keeps each run to look-ups by
 * key, and has its page's bounds worked out once.
 */
const READ_RUNS = prepared(`
  select ${Object.keys(newRun("", 0, 0)).map((column) => `r.${column}`)}, b.settings, coalesce(b.target, 0) as target,
    page.covered, (select true from forgotten where hash = q.hash) as forgotten, ${PAGE} as page,
    (select policy from steps where ${OF_RUN} and number <= page.after and policy is not null
     order by number desc limit 1) as "policyBefore",
    case when q.generation = 'live' and coalesce(r.observed, 0) <= page.last then ${SEEN} end as seen,
    case when q.covered is null then ${PROGRESS} end as progress
  from unnest($1::text[], $2::text[], $3::int[], $4::text[]) with ordinality q (run_id, generation, covered, hash, place)
    left join lateral (select * from runs where id = q.run_id offset 0) r on true
    left join lateral (select * from banks where ${OF_BANK} offset 0) b on true,
    lateral (
      select covered, covered - case when q.covered is null then ${HISTORY_STEPS} else ${REREAD_STEPS} end as after,
        greatest(covered, (select min(number) - 1 from steps where ${OF_RUN})) + ${BATCH_STEPS} as last
      from coalesce(q.covered, b.covered, 0) covered offset 0) page
  order by q.place`);

type StepRow = Omit<LoggedStep, "action"> &
  Omit<NonNullable<LoggedStep["action"]>, "text"> & { text: string | null };

type Row = RunRow &
  Pick<RunSnapshot, "target" | "settings" | "seen"> & {
    page: StepRow[];
    policyBefore: string | null;
    covered: number;
    forgotten: true | null;
    progress: (Omit<ReviewProgress, "bank"> & { bank: EntryRow[] }) | null;
  };

/** A coach lets go of old steps, so each carries the policy in force. */
function stepsOf(page: StepRow[], policyBefore: string | null): LoggedStep[] {
  let policy = policyBefore;
  return page.map((row) => {
    const { number, id, offset, observedAt, late, imported, traceparent, observation, compaction } = row;
    const action =
      row.text === null ? null : { text: row.text, reasoning: row.reasoning, toolCalls: row.toolCalls };
    policy = row.policy ?? policy;
    return {
      number,
      id,
      offset,
      observedAt,
      late,
      policy,
      imported,
      traceparent,
      observation,
      compaction,
      action,
    };
  });
}

function coachedRunOf(row: Row, runId: string, partition: number, offsets: Offsets): CoachedRun {
  const { page, policyBefore, seen, target, settings, covered, forgotten, progress, ...stored } = row;
  // A retention can take all of a run's records and leave its verdicts. Its next step is numbered after those.
  const run = stored.id === null ? { ...newRun(runId, partition, 0), observed: covered } : stored;
  const next = offsets["agent.steps"]?.[partition] ?? 0;
  const steps = stepsOf(page, policyBefore);
  return {
    snapshot: { next, run, forgotten: forgotten ?? false, target, settings, steps, seen },
    progress: progress && { ...progress, bank: bankOf(progress.bank) },
    offsets,
  };
}

/** Runs of one partition at one moment, in the order of the requests. */
export function readCoachedRuns(
  database: Database,
  partition: number,
  requests: RunRequest[],
): Promise<CoachedRun[]> {
  return database.transaction(async (sql) => {
    await sql.script(`set transaction isolation level repeatable read; ${TRANSACTION_BY_KEY}`);
    const runIds = requests.map(({ runId }) => runId);
    const [rows, offsets] = await Promise.all([
      sql.query<Row>(READ_RUNS, [
        runIds,
        requests.map(({ generation }) => generation),
        requests.map(({ covered }) => covered),
        runIds.map((runId) => forgottenHashOf(runId)),
      ]),
      readOffsets(sql, [partition]),
    ]);
    return rows.map((row, index) => coachedRunOf(row, runIds[index] as string, partition, offsets));
  });
}

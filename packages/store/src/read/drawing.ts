// What a coach reads to draw lessons: the occasions that no model has looked at yet, and their particulars.
import type { RunInfo, Spending } from "@onbook/memory";
import { FORGOTTEN } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";

export const OCCASION_KINDS = ["rating", "objection", "outcomes"] as const;
export type OccasionKind = (typeof OCCASION_KINDS)[number];

/** Something in a run that may teach a lesson: that it failed where another passed, an objection, or a rating. */
export interface Occasion {
  kind: OccasionKind;
  runId: string;
  owner: string | null;
  labels: Record<string, string>;
  /** The hash of the owner and task, or the id of the check or the review. */
  subject: string;
  /** How many runs of the task `readRunsOfTask` would give. Zero for the other kinds. */
  judged: number;
}

/** Where a look at one kind of occasion stopped. */
export type OccasionCursor = [runId: string, subject: string];

export interface TeachingRun extends RunInfo {
  owner: string | null;
  partition: number;
  taskKey: string | null;
  reward: number | null;
  observed: number;
  spent: Spending;
}

const PAGE = 200;
/** Of those that failed, and of those that passed. */
const MOST_RUNS_OF_A_TASK = 20;
/** For objections and ratings each. */
const MOST_DRAWINGS_OF_A_RUN = 3;

const taskOf = (run: string): string => `task_hash_of(${run}.owner, ${run}.task_key, ${run}.task)`;
/** The end of a query for the first runs `o` of a task that passed, or that failed. It follows the index `runs_by_task`. */
const firstRuns = (task: string, passed: boolean): string => `
  where ${taskOf("o")} = ${task} and o.reward is not null and (o.reward >= 1) is ${passed} and o.observed > 0
  order by o.started_at, o.id limit ${MOST_RUNS_OF_A_TASK}`;
const countOfRuns = (passed: boolean): string =>
  `(select count(*) from (select from runs o ${firstRuns("p.subject", passed)}) some_runs)`;

/** Whether the occasion of the row `p` is yet to be looked at. */
function isUndrawn(kind: OccasionKind): string {
  if (kind === "outcomes")
    return "not exists (select from drawings d where d.kind = 'outcomes' and d.subject = p.subject)";
  return `(select count(*) < ${MOST_DRAWINGS_OF_A_RUN} and count(*) filter (where d.subject = p.subject) = 0
    from drawings d where d.run_id = p.run_id and d.kind = '${kind}')`;
}

/** What a lesson itself caused teaches nothing new. */
const CITES_NO_LESSON = "not cites && lessons_seen";

/** For each kind: its rows after a cursor, and what makes such a row `p`, of the run `r`, an occasion. */
const SOURCES: Record<OccasionKind, { rows: string; teaches: string }> = {
  outcomes: {
    rows: `select id as run_id, ${taskOf("runs")} as subject from runs
      where reward < 1 and id > $1 and $2::text is not null order by id`,
    teaches: `coalesce(r.task_key, r.task, '') not in ('', '${FORGOTTEN}') and ${countOfRuns(true)} > 0`,
  },
  objection: {
    rows: `select run_id, check_id as subject from resolutions where changed and (run_id, check_id) > ($1, $2)
      order by run_id, check_id`,
    teaches: `exists (select from checks c join actions a using (run_id, step_id)
      where (run_id, c.generation, c.id) = (p.run_id, 'live', p.subject)
        and outcome = 'objected' and a.error is null and ${CITES_NO_LESSON})`,
  },
  rating: {
    rows: `select run_id, review_id as subject from ratings where (run_id, review_id) > ($1, $2)
      and (helpful or comment <> '') order by run_id, review_id`,
    teaches: `exists (select from reviews where run_id = p.run_id and id = p.subject
      and verdict = 'reminded' and ${CITES_NO_LESSON})`,
  },
};

/** The occasions among the next rows of one kind, in these partitions. `next` is null at the end of the rows. */
export async function readOccasions(
  sql: Sql,
  kind: OccasionKind,
  partitions: number[],
  after: OccasionCursor | null,
): Promise<{ occasions: Occasion[]; next: OccasionCursor | null }> {
  const { rows, teaches } = SOURCES[kind];
  const judged = kind === "outcomes" ? `${countOfRuns(true)} + ${countOfRuns(false)}` : "0";
  const [page] = await sql.query<{ occasions: Occasion[]; next: OccasionCursor | null }>(
    `with p as (${rows} limit ${PAGE})
     select (select coalesce(json_agg(json_build_object('kind', '${kind}', 'runId', r.id, 'owner', r.owner,
         'labels', r.labels, 'subject', p.subject, 'judged', ${judged}) order by r.id, p.subject), '[]')
       from p join runs r on r.id = p.run_id
       where r.partition = any($3) and r.origin is not null and ${isUndrawn(kind)} and ${teaches}) as occasions,
       (select json_build_array(run_id, subject) from p order by run_id, subject offset ${PAGE - 1}) as next`,
    [...(after ?? ["", ""]), partitions],
  );
  return page as NonNullable<typeof page>;
}

/** Whether the occasion is still to be looked at. */
export async function isOccasionOpen(sql: Sql, { kind, runId, subject }: Occasion): Promise<boolean> {
  const query = `select from (select $1::text as run_id, $2::text as subject) p where ${isUndrawn(kind)}`;
  return (await sql.query(query, [runId, subject])).length > 0;
}

const TEACHING_RUNS = `select o.id, coalesce(o.task, '') as task, o.task_key, o.policy, o.labels, o.owner, o.partition,
    o.reward, o.observed, json_build_object('tokens', coalesce(b.tokens, 0), 'usd', coalesce(b.cost_usd, 0)) as spent
  from runs o left join banks b on b.run_id = o.id and b.generation = 'live'`;

export async function readTeachingRun(sql: Sql, runId: string): Promise<TeachingRun | null> {
  return (await select<TeachingRun>(sql, `${TEACHING_RUNS} where o.id = $1`, [runId]))[0] ?? null;
}

/** The first few runs of one owner's task that passed, or that failed. */
export function readRunsOfTask(sql: Sql, subject: string, passed: boolean): Promise<TeachingRun[]> {
  return select(sql, `${TEACHING_RUNS} ${firstRuns("$1", passed)}`, [subject]);
}

/** What an objection or a rated reminder said, and at which step. Only a reminder has `helpful`. */
export interface Remark {
  step: number;
  text: string;
  helpful: boolean | null;
  comment: string | null;
}

export async function readRemark(sql: Sql, { kind, runId, subject }: Occasion): Promise<Remark | null> {
  const [remark] = await sql.query<Remark>(
    kind === "objection"
      ? `select step, coalesce(objection, '') as text, null as helpful, null as comment from checks
         where (run_id, generation, id) = ($1, 'live', $2)`
      : `select v.last_step as step, coalesce(v.reminder, '') as text, g.helpful, g.comment
         from reviews v join ratings g on (g.run_id, g.review_id) = (v.run_id, v.id) where v.run_id = $1 and v.id = $2`,
    [runId, subject],
  );
  return remark ?? null;
}

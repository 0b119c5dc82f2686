import { LIVE } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import type { StoredEntry } from "./bank.ts";
import type { BankId } from "./coaching.ts";
import { type PendingEdit, readPendingEdits } from "./edits.ts";
import { EDIT_FIELDS, type StoredEdit, type StoredReview } from "./reviews.ts";

export interface SubAgent {
  id: string;
  parentId: string;
  title: string;
  /** The step that its parent had reached when it began. */
  step: number;
  steps: number;
  observed: number;
  reminded: number;
}

/** What a reader needs to find their way in a run, however long it is. The numbers are those of steps. */
export interface Outline {
  failures: number[];
  reminders: number[];
  failedReviews: number[];
  /** How many there are. */
  checks: number;
  objections: number[];
  operatorEdits: (StoredEdit & { step: number; at: string })[];
  /** Only the live generation has any. */
  pendingEdits: PendingEdit[];
  /** At any depth, parents first. */
  subAgents: SubAgent[];
}

const MOST_SUB_AGENTS = 500;

export async function readOutline(sql: Sql, { runId, generation }: BankId): Promise<Outline> {
  const verdicts = (verdict: string): string =>
    `array(select last_step from reviews where run_id = $1 and generation = $2 and verdict = '${verdict}' order by 1)`;
  const [marks] = await select<Outline>(
    sql,
    `select array(select number from steps where run_id = $1 and failed order by 1) as failures,
       ${verdicts("reminded")} as reminders, ${verdicts("failed")} as failed_reviews,
       (select count(*) from checks where run_id = $1 and generation = $2) as checks,
       array(select step from checks where run_id = $1 and generation = $2 and outcome = 'objected' order by 1) as objections,
       (select coalesce(json_agg(json_build_object(${EDIT_FIELDS}, 'step', step,
          'at', to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')) order by sequence), '[]')
        from mutations m where run_id = $1 and generation = $2 and actor = 'operator') as operator_edits`,
    [runId, generation],
  );
  // A run has one parent, so the only cycle that can be reached from here passes through this run.
  const subAgents = await select<SubAgent>(
    sql,
    `with recursive tree as (
       select $1::text as id, 0 as depth
       union all
       select r.id, depth + 1 from tree join runs r on r.parent_id = tree.id where r.id <> $1)
     select s.id, s.parent_id, s.title, s.steps, s.observed, s.reminded,
       coalesce((select max(number) from steps where run_id = s.parent_id and at <= s.started_at), 1) as step
     from (select * from tree where depth > 0 limit ${MOST_SUB_AGENTS}) t,
       lateral (select * from run_summaries where id = t.id offset 0) s
     order by t.depth, s.started_at, s.id`,
    [runId],
  );
  const pendingEdits = generation === LIVE ? await readPendingEdits(sql, runId) : [];
  return { ...(marks as Outline), pendingEdits, subAgents };
}

/** A shorter id could be a word of the reminder by chance. */
const SHORTEST_MENTION = 6;

/**
 * Adds to each review the entries that it cites, as they stood then. They may have left the bank since.
 * Under the paper's method a reminder cites an entry only by having its id in its text.
 */
export async function withEntries(
  sql: Sql,
  { runId, generation }: BankId,
  reviews: StoredReview[],
): Promise<(StoredReview & { entries: StoredEntry[] })[]> {
  const [cited, texts] = [
    reviews.flatMap((review) => review.cites),
    reviews.map((review) => review.reminder),
  ];
  const versions = await sql.query<StoredEntry & { sequence: number; mentioned: boolean }>(
    `select entry_id as id, content, cites, basis, step, actor, sequence, mentioned
     from mutations, lateral (select length(entry_id) >= ${SHORTEST_MENTION} and strpos($4, entry_id) > 0 as mentioned) m
     where run_id = $1 and generation = $2 and kind in ('knowledge', 'procedural') and (entry_id = any($3) or mentioned)
     order by sequence desc`,
    [runId, generation, cited, texts.join("\n")],
  );
  return reviews.map((review) => {
    const mentioned = versions.filter((entry) => entry.mentioned && review.reminder?.includes(entry.id));
    const entries = [...new Set([...review.cites, ...mentioned.map((entry) => entry.id)])]
      .flatMap((id) => versions.find((entry) => entry.id === id && entry.sequence <= review.sequence) ?? [])
      .map(({ id, content, cites, basis, step, actor }) => ({ id, content, cites, basis, step, actor }));
    return { ...review, entries };
  });
}

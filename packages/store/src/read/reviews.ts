import type { Basis, EntryKind, ReviewCompleted } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import type { BankId } from "./coaching.ts";

export interface StoredEdit {
  kind: EntryKind | "status" | "deletion";
  /** Empty for the status. */
  entryId: string;
  /** For a deletion, the text that it removed. */
  content: string | null;
  cites: number[];
  basis: Basis | null;
}

/** The fields of a `StoredEdit` from the mutation `m`. An id can be saved again, so a deletion looks back from its place. */
export const EDIT_FIELDS = `'kind', kind, 'entryId', entry_id, 'cites', cites, 'basis', basis,
  'content', case when kind = 'deletion' then (
    select content from mutations where run_id = m.run_id and generation = m.generation and sequence < m.sequence
      and entry_id = m.entry_id order by sequence desc limit 1) else content end`;

export interface StoredReview extends Omit<ReviewCompleted, "type" | "at" | "reviewId"> {
  id: string;
  at: Date;
  tokens: number;
  edits: StoredEdit[];
  deliveredAt: Date | null;
  /** The step whose call carried the reminder. */
  deliveredStep: number | null;
  /** Why the reminder expired without being delivered. */
  expiredBecause: string | null;
  /** An operator's rating. */
  helpful: boolean | null;
}

/** The reviews that end after step `after`, in order. */
export async function readReviews(
  sql: Sql,
  { runId, generation }: BankId,
  after: number,
  limit: number,
): Promise<StoredReview[]> {
  const reviews = await select<StoredReview>(
    sql,
    `select v.*, d.delivered_at, (select number from steps where run_id = $1 and id = d.step_id) as delivered_step,
       case when d.delivered_at is null then d.reason end as expired_because, t.helpful,
       (select coalesce(json_agg(json_build_object(${EDIT_FIELDS}) order by sequence), '[]')
        from mutations m where run_id = $1 and generation = $2 and cause_id = v.id and sequence <= v.sequence
          and sequence > coalesce((select sequence from reviews
            where run_id = $1 and generation = $2 and last_step = v.first_step - 1), 0)) as edits
     from (select * from reviews where run_id = $1 and generation = $2 and last_step > $3 order by last_step limit $4) v
       left join deliveries d on d.run_id = $1 and d.review_id = v.id
       left join ratings t on t.run_id = $1 and t.review_id = v.id
     order by v.last_step`,
    [runId, generation, after, limit],
  );
  return reviews.map((review) => ({ ...review, lookUps: review.lookUps ?? [] }));
}

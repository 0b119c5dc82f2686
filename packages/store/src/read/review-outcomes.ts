import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** The runs whose newest review under one memory model ended in one way. */
export interface ReviewOutcome {
  model: string;
  /** Null where the review happened. */
  reasonCode: string | null;
  runs: number;
  /** Of the latest of these reviews. */
  at: Date;
  reason: string | null;
}

/**
 * How the newest review that was called for went, in each run that was active in the last five minutes, the latest
 * first. Reviews from before every running coach started are left out, as a restart is how settings are mended.
 */
export function readReviewOutcomes(sql: Sql, now: number): Promise<ReviewOutcome[]> {
  return select(
    sql,
    `select coalesce(v.settings ->> 'memoryModel', 'the memory model') as model, v.reason_code, count(*) as runs,
       max(v.at) as at, (array_agg(v.reason order by v.at desc))[1] as reason
     from run_summaries s, lateral (
       select at, settings, reason, reason_code from reviews
       where run_id = s.id and generation = 'live' and trigger <> 'none' order by last_step desc limit 1) v
     where not s.imported and s.last_at > $1::timestamptz - interval '5 minutes' and s.last_verdict is not null
       and v.at >= (select min(started_at) from coaches)
     group by 1, 2 order by 4 desc`,
    [new Date(now)],
  );
}

import type { Sql } from "../database.ts";
import type { Measure } from "../project/activity.ts";

const NOTHING: Record<Measure, number> = {
  ...{ steps: 0, agentTokens: 0, reminded: 0, silent: 0, suppressed: 0, skipped: 0, failed: 0 },
  ...{ delivered: 0, expired: 0, calls: 0, latencyMs: 0, memoryTokens: 0, memoryMicroUsd: 0, unpriced: 0 },
  ...{ checks: 0, objections: 0, missedChecks: 0, changedCalls: 0, held: 0, heldMs: 0 },
};

export type Bucket = Record<Measure, number> & { start: Date };

/** `count` buckets of `seconds`, a whole number of minutes, the last of which holds the time `now`. */
export async function readActivity(sql: Sql, now: number, seconds: number, count: number): Promise<Bucket[]> {
  const width = seconds * 1000;
  const first = now - (now % width) - (count - 1) * width;
  const rows = await sql.query<{ bucket: number; measure: Measure; value: number }>(
    `select floor(date_part('epoch', start - $2::timestamptz) / $4)::int as bucket, measure, sum(value) as value
     from activity where seconds = $1 and start >= $2 and start < $3 group by 1, 2`,
    [seconds % 3600 === 0 ? 3600 : 60, new Date(first), new Date(first + count * width), seconds],
  );
  const buckets = Array.from({ length: count }, (_, index) => ({
    start: new Date(first + index * width),
    ...NOTHING,
  }));
  for (const { bucket, measure, value } of rows) (buckets[bucket] as Bucket)[measure] = value;
  return buckets;
}

/** The labels of the most recently active runs, as KEY=VALUE, the commonest first. */
export async function readLabels(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ label: string }>(
    `select key || '=' || value as label
     from (select labels from run_summaries order by last_at desc limit 500) recent, jsonb_each_text(labels)
     group by 1 order by count(*) desc, 1 limit 200`,
  );
  return rows.map((row) => row.label);
}

export interface LabelChoices {
  keys: string[];
  values: string[];
}

const MOST_CHOICES = 1000;

/**
 * The label keys that runs without a parent have, and the values of the label `key`, the commonest first. With `newest`,
 * it reads only so many runs with a reward, and as many of any kind.
 */
export async function readLabelChoices(sql: Sql, key: string, newest?: number): Promise<LabelChoices> {
  const commonest = (name: string, table: string, condition = "true"): string => {
    const names = `select ${name} as name from (select labels from ${table} where parent_id is null and ${condition}`;
    const found = newest
      ? `${names} order by last_at desc limit ${newest}) latest
         union all ${names} and reward is not null order by last_at desc limit ${newest}) judged`
      : `${names}) every_run`;
    return `array(select name from (${found}) found group by name order by count(*) desc, name limit ${MOST_CHOICES})`;
  };
  // The view adds only the arm to a run's labels, and takes several times as long to read.
  const [found] = await sql.query<LabelChoices>(
    `select ${commonest("jsonb_object_keys(labels)", "runs")} as keys,
       ${commonest("labels ->> $1::text", key === "arm" ? "run_summaries" : "runs", "labels ->> $1::text is not null")} as values`,
    [key],
  );
  const { keys, values } = found as LabelChoices;
  return { keys: [...new Set(["arm", ...keys])], values };
}

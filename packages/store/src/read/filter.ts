import { PASSING_CAUSES } from "@onbook/memory";

/** For each key, the values of which a run must have one. */
export type LabelFilter = Record<string, string[]>;

/** A reward of 1 or more is a pass, as in an evaluation by default. */
const OUTCOMES = { passed: "reward >= 1", failed: "reward < 1", none: "reward is null" };

/** Runs that meet all of these. */
export interface RunFilter {
  ids?: string[];
  labels?: LabelFilter;
  /** Words of the id or the task, in any order, or the starts of words. Or else a piece of the id or title. */
  search?: string;
  outcome?: keyof typeof OUTCOMES;
  parent?: string;
  /** Active at or after this time, as ISO 8601. */
  since?: string;
  /** Started before this time. */
  until?: string;
  /** A generation in which it has a review that was skipped or failed for a cause that passes. */
  missed?: string;
}

/** A condition on `run_summaries`. Its values are added to `parameters`. */
export function matching(filter: RunFilter, parameters: unknown[]): string {
  const bind = (value: unknown): string => `$${parameters.push(value)}`;
  const { ids, labels = {}, search, outcome, parent, since, until, missed } = filter;
  return [
    "true",
    ids && `id = any(${bind(ids)})`,
    ...Object.entries(labels).map(
      ([key, values]) => `labels ->> ${bind(key)}::text = any(${bind(values)}::text[])`,
    ),
    search && foundBy(bind(search)),
    outcome && OUTCOMES[outcome],
    parent && `parent_id = ${bind(parent)}`,
    since && `last_at >= ${bind(since)}::timestamptz`,
    until && `started_at < ${bind(until)}::timestamptz`,
    missed &&
      `id in (select run_id from reviews where generation = ${bind(missed)} and reason_code = any(${bind(PASSING_CAUSES)}))`,
  ]
    .filter(Boolean)
    .join(" and ");
}

function foundBy(search: string): string {
  return `(id in (select run_id from run_words where words @@ search_query_of(${search}))
    or strpos(lower(id || e'\\n' || title), lower(${search})) > 0)`;
}

import type { CheckCounts, Exposure } from "@onbook/evaluation";
import type { Usage } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { checkCountColumns } from "./checks.ts";
import { EXPOSURE_COLUMNS } from "./exposure.ts";
import { type LabelFilter, matching } from "./filter.ts";

/** What a run's calls to one model cost: the sum that was reported, or else their tokens if all are known. */
export interface Spend {
  model: string | null;
  usd: number | null;
  usage: Usage | null;
}

/** What one run did, without its sub-agents. */
export interface Work extends CheckCounts {
  steps: number;
  /** Null if any review's price is unknown. */
  memoryUsd: number | null;
  delivered: number;
  spends: Spend[];
}

export interface StoredTrial extends Work, Exposure {
  runId: string;
  /** Of the label that is compared. */
  value: string;
  taskKey: string | null;
  reward: number | null;
  seconds: number | null;
  heldSeconds: number | null;
  /** At any depth. */
  subAgents: Work[];
}

export interface TrialChoice {
  by: string;
  labels: LabelFilter;
  /** Reads back only as far as this many runs with a reward. */
  newest?: number;
}

/** No comparison can use a run without a reward, so only this is read of it. */
export type UnjudgedRun = Pick<StoredTrial, "runId" | "value">;

/** The runs without a parent that have the label `by`, in order of id. It reads no step of a finished run. */
export async function readTrials(
  sql: Sql,
  choice: TrialChoice,
): Promise<{ trials: (StoredTrial | UnjudgedRun)[]; complete: boolean }> {
  const { newest } = choice;
  const judged = await readJudged(sql, { ...choice, newest: newest && newest + 1 });
  const complete = newest === undefined || judged.splice(newest).length === 0;
  const since = complete ? undefined : judged.at(-1)?.lastAt.toISOString();
  const [unjudged, subAgents] = await Promise.all([
    readUnjudged(sql, choice, since),
    readSubAgents(
      sql,
      judged.map((trial) => trial.runId),
    ),
  ]);
  const trials = new Map(judged.map((run) => [run.runId, run]));
  for (const { trialId, ...work } of subAgents) trials.get(trialId)?.subAgents.push(work);
  return {
    trials: [...judged, ...unjudged.filter(({ runId }) => !trials.has(runId))].sort((a, b) =>
      a.runId < b.runId ? -1 : 1,
    ),
    complete: complete && unjudged.length !== newest,
  };
}

/** Settings that are compared as a label is. A run without a label of that name has the value of its first review. */
export const COMPARED_SETTINGS: readonly string[] = ["memoryStyle", "lessons"];
const recordedSetting = (key: string): string => `(select settings ->> ${key} from reviews
  where run_id = s.id and generation = 'live' and settings ->> 'arm' <> 'off' order by last_step limit 1)`;

/** Joins `t`. OFFSET 0 holds the planner to one index lookup a run. It would otherwise read every run's totals. */
function totalsOf(runId: string): string {
  return `left join lateral (select * from run_totals where run_id = ${runId} offset 0) t on true`;
}

/** A query for the newest rows of `run_summaries` that have no parent, each with its `value` of the label. */
function topRuns({ by, labels, newest }: TrialChoice, condition: string, parameters: unknown[]): string {
  const key = `$${parameters.push(by)}::text`;
  const value = COMPARED_SETTINGS.includes(by)
    ? `coalesce(s.labels ->> ${key}, ${recordedSetting(key)})`
    : `s.labels ->> ${key}`;
  return `select *, ${value} as value from run_summaries s
    where ${condition} and parent_id is null and ${value} is not null and ${matching({ labels }, parameters)}
    order by last_at desc limit $${parameters.push(newest ?? null)}`;
}

/** The newest first, as yet without their sub-agents. */
function readJudged(sql: Sql, choice: TrialChoice): Promise<StoredTrial[]> {
  const parameters: unknown[] = [];
  return select(
    sql,
    `select s.id as run_id, s.value, s.task_key, s.reward, s.steps,
       s.memory_cost_usd as memory_usd, t.seconds, t.held_seconds, coalesce(t.delivered, 0) as delivered,
       coalesce(t.spends, '[]') as spends, '[]'::json as sub_agents, ${checkCountColumns("s.id")}, ${EXPOSURE_COLUMNS}
     from (${topRuns(choice, "reward is not null", parameters)}) s join runs r using (id) ${totalsOf("s.id")}
     order by s.last_at desc`,
    parameters,
  );
}

function readUnjudged(sql: Sql, choice: TrialChoice, since = "-infinity"): Promise<UnjudgedRun[]> {
  const parameters: unknown[] = [since];
  // Shown the time itself, the planner expects few runs after it, and sorts them all rather than stop at the limit.
  const runs = topRuns(choice, "reward is null and last_at >= (select $1::timestamptz)", parameters);
  return select(sql, `select id as run_id, value from (${runs}) s`, parameters);
}

/** A sub-agent that has not ended has no stored totals, so they are computed. */
function readSubAgents(sql: Sql, trialIds: string[]): Promise<(Work & { trialId: string })[]> {
  const total = (column: string): string =>
    `coalesce(t.${column}, (select ${column} from computed_run_totals where run_id = m.id)) as ${column}`;
  return select(
    sql,
    `with recursive member as (
       select parent_id as trial_id, id from runs where parent_id in (select unnest($1::text[]))
       union select trial_id, r.id from member m, lateral (select id from runs where parent_id = m.id offset 0) r)
     select trial_id, s.steps, s.memory_cost_usd as memory_usd, ${total("delivered")}, ${total("spends")},
       ${checkCountColumns("m.id")}
     from member m ${totalsOf("m.id")},
       lateral (select steps, memory_cost_usd from run_summaries where id = m.id offset 0) s
     order by m.id`,
    [trialIds],
  );
}

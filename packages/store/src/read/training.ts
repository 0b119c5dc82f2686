import type { PastReview, RunInfo } from "@onbook/memory";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";
import { sectionsWhere } from "./digests.ts";

export interface TaughtRun extends RunInfo {
  reward: number | null;
  /** The task key of the run that it descends from, or else that run's task. */
  family: string;
  taskKey: string | null;
}

export interface TaughtReview extends PastReview {
  trigger: string;
  helpful: boolean | null;
}

/** Far deeper than agents nest, and it ends a cycle of parents. */
const MOST_ANCESTORS = 32;

/** A sub-agent or a fork has the task of the run that it came from, and that run's reward if it has none. */
export async function readTaughtRun(sql: Sql, runId: string): Promise<TaughtRun | null> {
  const [run] = await select<TaughtRun>(
    sql,
    `with recursive line as (
       select id, coalesce(parent_id, forked_from_run) as above, reward, 0 as depth from runs where id = $1
       union all
       select r.id, coalesce(r.parent_id, r.forked_from_run), r.reward, depth + 1
       from line join runs r on r.id = line.above where depth < $2)
     select r.id, coalesce(r.task, '') as task, r.policy, r.labels, root.task_key,
       coalesce(root.task_key, root.task, root.id) as family,
       (select reward from line where reward is not null order by depth limit 1) as reward
     from runs r, runs root where r.id = $1 and root.id = (select id from line order by depth desc limit 1)`,
    [runId, MOST_ANCESTORS],
  );
  return run ?? null;
}

/** The reviews after a step, each with the edits that others made before it, and its own. */
export function readTaughtReviews(
  sql: Sql,
  runId: string,
  generation: string,
  after: number,
  limit: number,
): Promise<TaughtReview[]> {
  const edits = (whose: string): string => `(select coalesce(json_agg(json_build_object(
      'type', case kind when 'status' then 'StatusUpdated' when 'knowledge' then 'KnowledgeSaved'
        when 'procedural' then 'ProcedureSaved' else 'EntryDeleted' end,
      'entryId', entry_id, 'content', content, 'cites', cites, 'basis', basis) order by sequence), '[]')
    from mutations where run_id = $1 and generation = $2 and ${whose}
      and sequence > coalesce(earlier.sequence, 0) and sequence <= v.sequence)`;
  return select(
    sql,
    `select v.last_step, v.read_through, v.trigger, v.verdict, v.reminder, v.cites, v.settings, g.helpful,
       ${edits("actor <> 'agent'")} as edits_before, ${edits("actor = 'agent'")} as edits,
       coalesce(v.look_ups, '[]') as look_ups,
       (select coalesce(json_agg((select json_build_object('id', id, 'content', lesson->'content', 'source', lesson->'source')
          from lessons where id = seen.lesson_id and lesson->>'erased' = 'false') order by place), '[]')
        from unnest(v.lessons_seen) with ordinality seen (lesson_id, place)) as lessons,
       ${sectionsWhere("step >= v.first_step - 1 and step < v.last_step")} as sections_before
     from reviews v left join ratings g on (g.run_id, g.review_id) = (v.run_id, v.id)
     left join lateral (select sequence from reviews where run_id = $1 and generation = $2
       and last_step < v.last_step order by last_step desc limit 1) earlier on true
     where v.run_id = $1 and v.generation = $2 and v.last_step > $3 order by v.last_step limit $4`,
    [runId, generation, after, limit],
  );
}

/** One of these runs whose reviews used a user's own prompts, or null. */
export async function findCustomPrompts(
  sql: Sql,
  runIds: string[],
  generation: string,
): Promise<string | null> {
  const [found] = await sql.query<{ id: string }>(
    `select run_id as id from reviews
     where run_id = any($1) and generation = $2 and settings->>'promptVersion' like 'custom%' limit 1`,
    [runIds, generation],
  );
  return found?.id ?? null;
}

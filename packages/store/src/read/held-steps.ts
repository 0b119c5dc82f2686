import type { ObservationPart, ToolCall } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** What a step says, for an importer to compare with a file. */
export interface HeldStep {
  runId: string;
  id: string;
  imported: boolean;
  observation: ObservationPart[];
  /** Those without an error, oldest first. */
  attempts: { text: string; toolCalls: ToolCall[]; replyId: string | null }[];
}

const HELD_STEPS = `select s.run_id, s.id, s.imported, s.observation,
    (select coalesce(json_agg(json_build_object('text', text, 'toolCalls', tool_calls, 'replyId', reply_id)
       order by log_offset), '[]')
     from actions where run_id = s.run_id and step_id = s.id and error is null) as attempts
  from steps s join runs r on r.id = s.run_id`;

/** The last step of each run, and those of its steps that are among `stepIds`. */
export function readLastSteps(
  sql: Sql,
  runIds: readonly string[],
  stepIds: readonly string[],
): Promise<HeldStep[]> {
  const where = "where r.id = any($1) and (s.number = r.observed or s.id = any($2))";
  return select(sql, `${HELD_STEPS} ${where}`, [runIds, stepIds]);
}

export function readHeldSteps(sql: Sql, runId: string): Promise<HeldStep[]> {
  return select(sql, `${HELD_STEPS} where r.id = $1 order by s.number`, [runId]);
}

/** Forks that are nested deeper are not followed. */
const MAX_FORK_DEPTH = 100;

/**
 * The runs that a new recording may have copied, by family: a first run and all that was forked from it, each after
 * its origin. A family is found by a member's id, or by the id of an imported run's first reply or tool call.
 */
export async function findForkFamilies(
  sql: Sql,
  runIds: readonly string[],
  firstReplyIds: readonly string[],
): Promise<string[][]> {
  const rows = await sql.query<{ members: string[] }>(
    `with recursive found as (
       select unnest($1::text[]) as id
       union
       select r.id from runs r
         join steps s on s.run_id = r.id and s.number = 1
         join actions a on a.run_id = r.id and a.step_id = s.id
       where cardinality($2::text[]) > 0 and r.origin = 'import'
         and (a.reply_id = any($2) or a.tool_calls -> 0 ->> 'id' = any($2))
     ), ancestors as (
       select id, forked_from_run from runs join found using (id)
       union
       select r.id, r.forked_from_run from runs r join ancestors a on r.id = a.forked_from_run
     ), family as (
       select id as root, id, 0 as depth from ancestors a
       where not exists (select from ancestors origin where origin.id = a.forked_from_run)
       union all
       select f.root, r.id, f.depth + 1 from runs r join family f on r.forked_from_run = f.id
       where f.depth < ${MAX_FORK_DEPTH}
     )
     select array_agg(id order by depth, id) as members from family group by root`,
    [runIds, firstReplyIds],
  );
  return rows.map(({ members }) => members);
}

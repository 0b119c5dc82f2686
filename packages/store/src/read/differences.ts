import type { Sql } from "../database.ts";

type Said = "reminded" | "failed" | null;

/** A step at which two generations differ. Where both reminded, their texts differ. */
export interface DifferingStep {
  step: number;
  a: Said;
  b: Said;
}

export interface DifferingRun {
  id: string;
  title: string;
  steps: DifferingStep[];
}

/** The reviews of the bank `bank` that reminded or failed. Each half has an index or a guard, so silences go unread. */
const saidIn = (bank: string): string => `(
  select last_step as step, verdict, reminder from reviews
  where run_id = ${bank}.run_id and generation = ${bank}.generation and verdict = 'reminded'
  union all
  select last_step, verdict, null from reviews
  where ${bank}.failed > 0 and run_id = ${bank}.run_id and generation = ${bank}.generation and verdict = 'failed')`;

/**
 * The runs in which generations `a` and `b` gave different reminders at some step, or one of them failed, in order of
 * id and after the id `after`. Steps that either has yet to reach are left out. `count` is of all such runs.
 */
export async function readDifferingRuns(
  sql: Sql,
  [a, b]: [string, string],
  limit: number,
  after = "",
): Promise<{ count: number; runs: DifferingRun[] }> {
  const [found] = await sql.query<{ count: number; runs: DifferingRun[] }>(
    `with differing as materialized (
       select a.run_id as id, found.steps from banks a join banks b using (run_id), lateral (
         select json_agg(json_build_object('step', step, 'a', x.verdict, 'b', y.verdict) order by step) as steps
         from ${saidIn("a")} x full join ${saidIn("b")} y using (step)
         where step <= least(a.covered, b.covered) and (x.verdict, x.reminder) is distinct from (y.verdict, y.reminder)
       ) found
       where a.generation = $1 and b.generation = $2 and found.steps is not null)
     select (select count(*) from differing) as count, (select coalesce(json_agg(page order by id), '[]') from (
       select id, coalesce((select title from runs where id = d.id), '') as title, steps
       from differing d where id > $3 order by id limit $4) page) as runs`,
    [a, b, after, limit],
  );
  return found as NonNullable<typeof found>;
}

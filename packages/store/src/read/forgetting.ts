import type { Sql } from "../database.ts";

export interface ForgetPlan {
  /** The runs that were asked for, and then their sub-agents. */
  runs: string[];
  /** The runs that branched off those, or off such a branch. They stay, and lose what they copied. */
  forks: string[];
  steps: number;
}

const sameOwner = (other: string): string =>
  `(r.owner is not distinct from ${other}.owner or team_of(r.owner) = team_of(${other}.owner))`;

/** What forgetting these runs would reach. Only a run with the same owner or team counts as a sub-agent or a fork. */
export async function planForgetting(sql: Sql, runIds: string[]): Promise<ForgetPlan> {
  const rows = await sql.query<{ id: string; isFork: boolean; observed: number }>(
    `with recursive family as (
       select id, owner, observed from runs where id = any($1)
       union select r.id, r.owner, r.observed from runs r
       join family f on r.parent_id = f.id and ${sameOwner("f")}),
     branches as (
       select id, owner from family
       union select r.id, r.owner from runs r
       join branches b on r.forked_from_run = b.id and ${sameOwner("b")})
     select id, family.id is null as "isFork", coalesce(observed, 0) as observed
     from branches left join family using (id) order by id <> all($1), id`,
    [runIds],
  );
  return {
    runs: rows.filter(({ isFork }) => !isFork).map(({ id }) => id),
    forks: rows.filter(({ isFork }) => isFork).map(({ id }) => id),
    steps: rows.reduce((sum, { observed }) => sum + observed, 0),
  };
}

/** The hashes of the runs that were forgotten after `since`, newest first. */
export function readForgetNotices(
  sql: Sql,
  since: number,
  limit: number,
): Promise<{ hash: string; at: Date }[]> {
  return sql.query("select hash, at from forget_notices where at > $1 order by at desc limit $2", [
    new Date(since),
    limit,
  ]);
}

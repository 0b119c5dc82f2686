import type { Sql } from "../database.ts";
import { json, select } from "../values.ts";

/** What decides whether a lesson reaches a past run, and what a trial reports of it. */
export interface PastRun {
  id: string;
  title: string;
  task: string;
  /** Its opening, from which the kind of agent is told. */
  policy: string | null;
  owner: string | null;
  labels: Record<string, string>;
  reward: number | null;
  observed: number;
}

const OPENING = 4000;

/** The most recently active runs that have these labels, and belong to the team, or with null to none. */
export function readPastRuns(
  sql: Sql,
  { team, labels }: { team: string | null; labels: Record<string, string> },
  limit: number,
): Promise<PastRun[]> {
  return select(
    sql,
    `select id, title, left(task, ${OPENING}) as task, left(policy, ${OPENING}) as policy, owner, labels, reward, observed
     from runs where observed > 0 and task is not null and team_of(owner) is not distinct from $1
       and labels @> $2::json::jsonb
     order by last_at desc, id desc limit $3`,
    [team, json(labels), limit],
  );
}

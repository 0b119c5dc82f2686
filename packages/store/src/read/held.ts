import type { Sql } from "../database.ts";
import { forgottenAmong } from "../project/forget.ts";
import { select } from "../values.ts";

/** What the log already holds of a run, so that an importer can publish only the rest. */
export interface HeldRun {
  id: string;
  started: boolean;
  ended: boolean;
  reward: number | null;
  labelKeys: string[];
  /** In order. */
  stepIds: string[];
  /** The steps that may still get an action, which are the last and any without one, with the attempts they have. */
  open: { stepId: string; actionIds: string[] }[];
}

export interface Held {
  runs: HeldRun[];
  forgotten: string[];
}

export async function readHeld(sql: Sql, runIds: readonly string[]): Promise<Held> {
  const runs = await select<HeldRun>(
    sql,
    `select r.id, r.origin is not null as started, r.ended_at is not null as ended, r.reward,
       array(select jsonb_object_keys(r.labels)) as label_keys,
       array(select s.id from steps s where s.run_id = r.id order by s.number) as step_ids,
       (select coalesce(json_agg(json_build_object('stepId', s.id, 'actionIds', a.ids)), '[]')
        from steps s, lateral (
          select coalesce(array_agg(id), '{}') as ids, count(*) filter (where error is null) as answers
          from actions where run_id = s.run_id and step_id = s.id
        ) a
        where s.run_id = r.id and (s.number = r.observed or a.answers = 0)) as open
     from runs r where r.id = any($1)`,
    [runIds],
  );
  return { runs, forgotten: [...(await forgottenAmong(sql, runIds))] };
}

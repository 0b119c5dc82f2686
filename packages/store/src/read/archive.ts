import type { Action, Step, StepArchive, StepMatch } from "@onbook/memory";
import type { Sql } from "../database.ts";

/** Joins to the step `s` the action `a` that led to it: the last attempt without an error at the step before. */
const ACTION_BEFORE = `left join lateral (
  select a.* from steps p join actions a on (a.run_id, a.step_id) = (p.run_id, p.id)
  where p.run_id = s.run_id and p.number = s.number - 1 and a.error is null order by a.log_offset desc limit 1
) a on true`;

/**
 * Terms are sought in the stored JSON as it is, and hold nothing that JSON escapes. There is no index: one would cost
 * every step of every run, where this costs only the run that is looked up. `offset 0` has each text lowered once.
 */
const MATCH = `
  select number, length(text) as size,
    array(select n::int - 1 from unnest($2::text[]) with ordinality t (term, n) where strpos(text, lower(term)) > 0) as terms
  from (
    select s.number, lower(concat_ws(' ', a.reasoning, a.text, a.tool_calls::text, s.observation::text)) as text
    from steps s ${ACTION_BEFORE} where s.run_id = $1 and s.number between $3 and $4 offset 0
  ) turns`;

const READ = `
  select s.number, s.observation, s.compaction,
    case when a.id is not null then json_build_object('text', a.text, 'reasoning', a.reasoning, 'toolCalls', a.tool_calls) end as after
  from steps s ${ACTION_BEFORE} where s.run_id = $1 and s.number = any($2::int[]) order by s.number`;

/** The steps in the tables, for look-ups and digests. */
export function stepArchiveOf(sql: Sql): StepArchive {
  return {
    async newest(runId) {
      const [run] = await sql.query<{ observed: number }>("select observed from runs where id = $1", [runId]);
      return run?.observed ?? 0;
    },
    match: (runId, terms, first, last) => sql.query<StepMatch>(MATCH, [runId, terms, first, last]),
    async read(runId, numbers) {
      const rows = await sql.query<Omit<Step, "action"> & { after: Action | null }>(READ, [runId, numbers]);
      return rows.map(({ after, ...step }) => ({ step: { ...step, action: null }, after }));
    },
  };
}

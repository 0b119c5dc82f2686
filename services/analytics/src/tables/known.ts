import type { TopicEvents } from "@onbook/client";
import { json, type Sql } from "@onbook/store";
import type { Half, Known, RunProgress } from "../find/fold.ts";

interface Named {
  run_id: string;
  id: string;
  observed: boolean;
  followed: boolean;
  half: Half | null;
}

/** What the tables hold of the runs and steps that these events name. Nothing is kept in memory between batches. */
export async function readKnown(sql: Sql, events: TopicEvents["agent.steps"][]): Promise<Map<string, Known>> {
  const runIds = [...new Set(events.map((event) => event.runId))];
  const rows = await sql.query<RunProgress>("select * from analytics_runs where run_id = any($1)", [runIds]);
  const stored = new Map(rows.map((run) => [run.run_id, run]));
  const known = new Map<string, Known>();
  for (const id of runIds) {
    const run = stored.get(id) ?? {
      run_id: id,
      observed: 0,
      ended: false,
      streaks: [],
      labels: {},
      origin: null,
      owner: null,
      imported: false,
    };
    known.set(id, { run, steps: new Set(), followed: new Set(), halves: new Map() });
  }

  const named = events.flatMap((event) => {
    if (!stored.has(event.runId) || !("stepId" in event)) return [];
    const ids = event.type === "StepObserved" ? [event.stepId, event.previousStepId] : [event.stepId];
    return ids.map((id) => ({ run_id: event.runId, id }));
  });
  if (named.length === 0) return known;

  // Scalar subqueries hold the planner to index lookups, whatever it believes about tables that are growing fast.
  const found = await sql.query<Named>(
    `select run_id, id,
       (select true from analytics_steps where (run_id, id) = (n.run_id, n.id)) as observed,
       (select true from analytics_steps where (run_id, previous_id) = (n.run_id, n.id) limit 1) as followed,
       (select half from analytics_halves where (run_id, step_id) = (n.run_id, n.id)) as half
     from (select distinct * from json_to_recordset($1::json) as (run_id text, id text)) n`,
    [json(named)],
  );
  for (const { run_id, id, observed, followed, half } of found) {
    const run = known.get(run_id);
    if (observed) run?.steps.add(id);
    if (followed) run?.followed.add(id);
    if (half) run?.halves.set(id, half);
  }
  return known;
}

import type { Batch } from "@onbook/client";
import { insert, instant, json, replacing, type Sql } from "@onbook/store";
import { type Alert, loopAlert } from "../alert.ts";
import { type Half, RunFold } from "../find/fold.ts";
import { recordFacts, type Teaches } from "../lessons/facts.ts";
import { raise } from "./alerts.ts";
import { type OccurrenceRow, recordFailures, recountOwnersOf } from "./failures.ts";
import { readKnown } from "./known.ts";
import { assessReminders } from "./reminders.ts";

/** Writes a batch of `agent.steps`. What is revealed at `alertFrom` or later may raise an alert. */
export async function recordSteps(
  sql: Sql,
  records: Batch<"agent.steps">["records"],
  alertFrom: number,
  teaches: Teaches,
): Promise<void> {
  const known = await readKnown(
    sql,
    records.map(({ event }) => event),
  );
  const byRun = new Map([...known].map(([runId, run]) => [runId, new RunFold(run)]));
  const folds = [...byRun.values()];
  const halvesBefore = new Map(folds.map((fold) => [fold, new Map(fold.known.halves)]));
  const looping = folds.filter((fold) => fold.ongoing().length > 0);
  const ownersBefore = new Map(
    folds.flatMap(({ known: { run } }) => (run.observed > 0 ? [[run, run.owner]] : [])),
  );
  for (const { event, offset } of records) byRun.get(event.runId)?.apply(event, offset);

  const runs = folds.map((fold) => fold.known.run);
  await insert(
    sql,
    "analytics_runs",
    runs,
    `(run_id) do update set ${replacing(["observed", "ended", "streaks", "labels", "origin", "owner", "imported"])}`,
  );
  const steps = folds.flatMap((fold) => fold.steps.map((step) => ({ run_id: idOf(fold), ...step })));
  await insert(sql, "analytics_steps", steps);
  await recordHalves(sql, halvesBefore);
  await recordLoops(sql, folds, looping);
  await raise(
    sql,
    folds.flatMap((fold) => alertsOf(fold, alertFrom)),
  );

  const failures = folds.flatMap((fold) => failuresOf(fold, alertFrom));
  await recordFailures(sql, failures);
  await recountOwnersOf(
    sql,
    [...ownersBefore].flatMap(([run, owner]) => (run.owner === owner ? [] : run.run_id)),
  );
  await assessReminders(sql, failures);
  await recordFacts(sql, records, byRun, teaches);
}

function idOf(fold: RunFold): string {
  return fold.known.run.run_id;
}

async function recordHalves(sql: Sql, before: Map<RunFold, Map<string, Half>>): Promise<void> {
  const changed: object[] = [];
  const gone: object[] = [];
  for (const [fold, earlier] of before) {
    const { halves } = fold.known;
    for (const step_id of new Set([...earlier.keys(), ...halves.keys()])) {
      const half = halves.get(step_id);
      if (half !== earlier.get(step_id)) (half ? changed : gone).push({ run_id: idOf(fold), step_id, half });
    }
  }
  await insert(sql, "analytics_halves", changed, "(run_id, step_id) do update set half = excluded.half");
  if (gone.length === 0) return;
  await sql.query(
    `delete from analytics_halves where ctid = any(array(
       select (select ctid from analytics_halves where (run_id, step_id) = (g.run_id, g.step_id))
       from json_to_recordset($1::json) as g(run_id text, step_id text)))`,
    [json(gone)],
  );
}

/** `looping` are the runs that were in a loop before the batch. */
async function recordLoops(sql: Sql, folds: RunFold[], looping: RunFold[]): Promise<void> {
  const rows = folds.flatMap((fold) =>
    [...fold.loops].map(([id, { streak, error, latest }]) => ({
      ...{ run_id: idOf(fold), id, call: latest.call, error, repeats: streak.repeats, ongoing: false },
      ...{ first_step: streak.firstStep, last_step: streak.lastStep, last_at: instant(latest.at) },
    })),
  );
  const growing = replacing(["call", "error", "repeats", "last_step", "last_at"]);
  await insert(sql, "analytics_loops", rows, `(run_id, id) do update set ${growing}`);

  const concerned = new Set([...looping, ...folds.filter((fold) => fold.ongoing().length > 0)]);
  if (concerned.size === 0) return;
  await sql.query(
    `update analytics_loops set ongoing = not ongoing
     where run_id = any($1) and ongoing <> (run_id || e'\\n' || id = any($2))`,
    [
      [...concerned].map(idOf),
      [...concerned].flatMap((fold) => fold.ongoing().map((id) => `${idOf(fold)}\n${id}`)),
    ],
  );
}

/** Steps from traces are marked as imported too, but they tell of an agent that is running now. */
function isImport({ known: { run } }: RunFold): boolean {
  return run.imported && run.origin !== "trace";
}

function alertsOf(fold: RunFold, alertFrom: number): Alert[] {
  if (isImport(fold)) return [];
  return [...fold.loops].flatMap(([loopId, { onset, error }]) => {
    if (!onset || onset.offset < alertFrom) return [];
    const { call, repeats, step } = onset;
    return [loopAlert({ runId: idOf(fold), loopId, call, error, repeats, step })];
  });
}

function failuresOf(fold: RunFold, alertFrom: number): OccurrenceRow[] {
  return fold.failures.map(({ id, at, offset, ...rest }) => ({
    ...rest,
    run_id: idOf(fold),
    failure_id: id,
    at: instant(at),
    quiet: offset < alertFrom && !isImport(fold),
    imported: isImport(fold),
  }));
}

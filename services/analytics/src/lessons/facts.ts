import type { Batch, EventOf } from "@onbook/client";
import { ownershipOf } from "@onbook/lessons";
import { type Notes, NoteTaker, taskHashOf } from "@onbook/lessons/learn";
import { agentKindOf, type RunInfo } from "@onbook/memory";
import { insert, instant, json, replacing, type Sql } from "@onbook/store";
import type { RunFold } from "../find/fold.ts";

/** Whether lessons are learned from this run. */
export type Teaches = (run: Pick<RunInfo, "id" | "labels">) => boolean;

type Records = Batch<"agent.steps">["records"];

interface NotedRun {
  run_id: string;
  prompt_kind: string;
  task_hash: string;
  notes: Notes;
}

const UNLABELLED = agentKindOf({ policy: null, labels: {} });

/** Notes what a batch of steps shows about failures and their remedies. `folds` have read the same records. */
export async function recordFacts(
  sql: Sql,
  records: Records,
  folds: Map<string, RunFold>,
  teaches: Teaches,
): Promise<void> {
  const byRun = new Map<string, Records[number][]>();
  for (const [id, { known }] of folds) if (teaches({ id, labels: known.run.labels })) byRun.set(id, []);
  for (const record of records) byRun.get(record.event.runId)?.push(record);
  // An action alone, before its result, shows nothing.
  for (const [id, own] of byRun)
    if (own.every(({ event }) => event.type === "StepActed") && folds.get(id)?.judged.length === 0)
      byRun.delete(id);
  if (byRun.size === 0) return;

  const rows = await sql.query<NotedRun>("select * from analytics_lesson_runs where run_id = any($1)", [
    [...byRun.keys()],
  ]);
  const stored = new Map(rows.map((row) => [row.run_id, row]));
  const runs: NotedRun[] = [];
  const facts: object[] = [];
  for (const [id, own] of byRun) {
    const fold = folds.get(id) as RunFold;
    const noted = takeNotes(stored.get(id), own, fold);
    if (!noted) continue;
    const { run, taker } = noted;
    runs.push({ ...run, notes: taker.notes() });
    const ownership = ownershipOf(fold.known.run.owner);
    if (!ownership) continue;
    const labelled = agentKindOf({ policy: null, labels: fold.known.run.labels });
    const scope = JSON.stringify([
      ownership.team,
      ownership.owner,
      labelled === UNLABELLED ? run.prompt_kind : labelled,
    ]);
    for (const [subject, fact] of taker.facts)
      facts.push({
        run_id: id,
        subject,
        scope,
        task_hash: run.task_hash,
        at: instant(fact.at),
        failed: fact.trouble !== null,
        fact,
      });
  }
  await insert(sql, "analytics_lesson_runs", runs, `(run_id) do update set ${replacing(["notes"])}`);
  if (facts.length === 0) return;
  // Most first uses are of things that have never failed, and can change no lesson.
  await sql.query(
    `insert into analytics_lesson_facts
     select run_id, subject, scope, task_hash, at, failed, fact, case when failed or (
         select true from analytics_lesson_facts where (scope, subject) = (f.scope, f.subject) and failed limit 1
       ) then txid_current() end
     from json_populate_recordset(null::analytics_lesson_facts, $1::json) f
     on conflict (run_id, subject) do update set ${replacing(["fact", "pending"])}`,
    [json(facts)],
  );
}

/** Null for a run that teaches nothing, because what it was shown before these records is not known. */
function takeNotes(
  stored: NotedRun | undefined,
  records: Records,
  fold: RunFold,
): { run: Omit<NotedRun, "notes">; taker: NoteTaker } | null {
  let run: Omit<NotedRun, "notes"> | undefined = stored;
  const taker = new NoteTaker(stored?.notes);
  const unseen = new Set(fold.steps.map(({ id }) => id));
  const isNew = fold.known.run.observed === unseen.size;
  const judgedAt = new Map(fold.judged.map((judged) => [judged.offset, judged]));
  for (const { event, offset } of records) {
    if (event.type === "RunStarted") {
      if (!run && isNew && event.forkedFrom === null) run = opened(event);
      taker.instructed(event.policy ?? "");
      taker.shown(event.task);
    }
    const judged = judgedAt.get(offset);
    if (judged) taker.step({ stepId: judged.stepId, at: judged.at }, judged.results);
    if (event.type === "StepObserved" && unseen.delete(event.stepId)) {
      for (const { text } of event.observation)
        if (!judged?.results.some(({ output }) => output.includes(text))) taker.shown(text);
    }
    if (event.type === "RunEnded") taker.end();
  }
  return run ? { run, taker } : null;
}

function opened(event: EventOf<"RunStarted">): Omit<NotedRun, "notes"> {
  const { runId, policy } = event;
  return { run_id: runId, prompt_kind: agentKindOf({ policy, labels: {} }), task_hash: taskHashOf(event) };
}

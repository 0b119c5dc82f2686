// Reads from the tables what a model is shown of an occasion for lessons.
import { type LessonOrigin, taskHashOf } from "@onbook/lessons/draw";
import { agentKindOf, type Drawer, HISTORY_STEPS, type Material, type Turn } from "@onbook/memory";
import type { LessonEvidence } from "@onbook/schemas";
import { teamOfOwner } from "@onbook/service";
import {
  type Occasion,
  readRemark,
  readRunsOfTask,
  readSteps,
  readTeachingRun,
  type Sql,
  type StoredStep,
  stepArchiveOf,
  type TeachingRun,
} from "@onbook/store";

/** The guards read a run this many steps at a time, so that a long one neither fills memory nor holds up reviews. */
const PAGE_STEPS = 8;

/** The runs of an occasion. The first pays for it, and only the coach that holds that run draws from it. */
export type Teachers = [payer: TeachingRun, ...others: TeachingRun[]];

/**
 * For a task, that is its first failing run with a passing one of the same kind of agent and the same settings. So every
 * coach chooses alike, and no run is sent to a model that its own settings do not name.
 */
export async function readTeachers(sql: Sql, drawer: Drawer, occasion: Occasion): Promise<Teachers | null> {
  if (occasion.kind !== "outcomes") {
    const run = await readTeachingRun(sql, occasion.runId);
    return run && [run];
  }
  const sortOf = (run: TeachingRun): string =>
    JSON.stringify([run.owner, agentKindOf(run), drawer.ruleFor(run)]);
  const passing = await readRunsOfTask(sql, occasion.subject, true);
  const sorts = passing.map(sortOf);
  for (const failed of await readRunsOfTask(sql, occasion.subject, false)) {
    const passed = drawer.ruleFor(failed) && passing[sorts.indexOf(sortOf(failed))];
    if (passed) return [failed, passed];
  }
  return null;
}

const stepsThrough = (sql: Sql, { id }: TeachingRun, last: number): Promise<StoredStep[]> =>
  readSteps(sql, id, last - HISTORY_STEPS + 1, last);

function evidenceOf(run: TeachingRun, step: StoredStep, stepId: string | null): LessonEvidence {
  return { runId: run.id, stepId, taskHash: taskHashOf(run), at: step.at.getTime() };
}

/** Null if its steps are no longer in the tables. */
export async function readMaterial(
  sql: Sql,
  occasion: Occasion,
  [payer, other]: Teachers,
): Promise<{ material: Material; evidence: LessonOrigin["evidence"] } | null> {
  const run = { ...payer, team: teamOfOwner(payer.owner) };
  if (other) {
    const steps = await stepsThrough(sql, payer, payer.observed);
    const passed = await stepsThrough(sql, other, other.observed);
    const [failedAt, passedAt] = [steps.at(-1), passed.at(-1)];
    if (!failedAt || !passedAt) return null;
    const evidence = [evidenceOf(payer, failedAt, null), evidenceOf(other, passedAt, null)];
    return { material: { kind: "outcomes", run, steps, passed }, evidence };
  }
  const remark = await readRemark(sql, occasion);
  const steps = remark ? await stepsThrough(sql, payer, remark.step) : [];
  const last = steps.at(-1);
  if (!remark || !last) return null;
  const { text, step, helpful, comment } = remark;
  const material: Material =
    helpful === null
      ? { kind: "objection", run, steps, objection: text, instead: last.action }
      : { kind: "rating", run, steps, reminder: text, step, helpful, comment };
  return { material, evidence: [evidenceOf(payer, last, last.id)] };
}

/** Every step of the runs, whether or not the model was shown it. */
export async function* pagesOf(sql: Sql, runs: Teachers): AsyncGenerator<Turn[]> {
  const archive = stepArchiveOf(sql);
  for (const { id } of runs) {
    const newest = await archive.newest(id);
    for (let first = 1; first <= newest; first += PAGE_STEPS)
      yield await archive.read(
        id,
        Array.from({ length: PAGE_STEPS }, (_, index) => first + index),
      );
  }
}

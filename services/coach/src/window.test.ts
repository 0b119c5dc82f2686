import { makeEvent } from "@onbook/schemas";
import {
  type Database,
  migrate,
  openPglite,
  project,
  readCoachedRuns,
  type StepsRecord,
} from "@onbook/store";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { RunReader } from "./run-reader.ts";
import { emptyWindow, type Window, withRecord, withSnapshot } from "./window.ts";

let database: Database;
beforeAll(async () => {
  database = await openPglite();
  await migrate(database);
});
afterAll(() => database.close());

const observed = (runId: string, n: number, imported = false) =>
  makeEvent("StepObserved", {
    runId,
    at: n,
    stepId: `s${n}`,
    previousStepId: n > 1 ? `s${n - 1}` : null,
    imported,
  });
const MAKERS = [
  (runId: string, n: number) => observed(runId, n),
  (runId: string, n: number) => observed(runId, n, n === 2),
  ...["a", "b", "refused"].map(
    (actionId) => (runId: string, n: number) =>
      makeEvent("StepActed", {
        runId,
        at: n,
        stepId: `s${n}`,
        actionId,
        text: actionId,
        error: actionId === "refused" ? "529" : null,
      }),
  ),
  (runId: string, n: number) =>
    [
      makeEvent("RunStarted", { runId, at: n, task: `task ${n}`, origin: "api", labels: { k: `${n}` } }),
      makeEvent("RunMuted", { runId, at: n, muted: n > 3 }),
      makeEvent("RunEnded", { runId, at: n, reason: "idle" }),
    ][n % 3],
];

let partitions = 0;
/** A run of its own in a partition of its own. */
function fresh() {
  const partition = partitions++;
  const id = { runId: `run${partition}`, generation: "live" };
  const add = (topic, records, next = records.at(-1).offset + 1) =>
    project(database, partition, [{ topic, from: 0, next, records }]);
  return {
    runId: id.runId,
    add,
    read: async () => (await readCoachedRuns(database, partition, [{ ...id, covered: null }]))[0],
  };
}

test("a window that folds records equals one that is loaded after the projector has folded them", async () => {
  const draws = fc.array(fc.tuple(fc.nat(MAKERS.length - 1), fc.integer({ min: 1, max: 6 })), {
    minLength: 30,
    maxLength: 40,
  });
  const essence = ({ steps, target, run }: Window) => [
    steps,
    target,
    run.observed,
    run.task,
    run.labels,
    run.muted,
    run.ended_at,
    run.missing,
  ];
  await fc.assert(
    fc.asyncProperty(draws, fc.nat(29), fc.nat(29), async (drawn, projected, received) => {
      const { runId, add, read } = fresh();
      const records = drawn.map(
        ([maker, n], offset): StepsRecord => ({ offset, event: MAKERS[maker](runId, n) }),
      );
      const fold = (window: Window, some: StepsRecord[]) =>
        some.reduce((w, record) => withRecord(w, record, 0), window);
      await add("agent.steps", records.slice(0, projected), projected);
      const buffering = fold(emptyWindow(runId), records.slice(0, received));
      const folded = fold(withSnapshot(buffering, (await read()).snapshot, 0), records.slice(received));

      await add("agent.steps", records);
      expect(essence(folded)).toEqual(essence(withSnapshot(emptyWindow(runId), (await read()).snapshot, 0)));
    }),
    { seed: 3, numRuns: 20, endOnFailure: true },
  );
});

test.each([
  ["steps", 4, 1],
  ["reviews", 4, 1],
  ["steps", 4, 6],
  ["reviews", 4, 6],
  ["steps", 7, 5],
  ["reviews", 7, 5],
])(
  "steps keep their numbers when %s are projected first, from step %i and review %i on",
  async (first, fromStep, fromReview) => {
    const { runId, add, read } = fresh();
    const steps = [1, 2, 3, 4, 5, 6, 7].map((n) => ({ offset: n * 2, event: observed(runId, n) }));
    const reviews = [1, 2, 3, 4, 5, 6].map((n) => ({
      offset: n,
      event: makeEvent("ReviewCompleted", {
        ...{ runId, at: n, reviewId: `r${n}`, generation: "live", firstStep: n, lastStep: n, readThrough: n },
        ...{ inputOffset: n * 2, sequence: n, trigger: "first", verdict: "silent" },
      }),
    }));
    const addSteps = () => add("agent.steps", steps.slice(fromStep - 1, 6), 13);
    const addReviews = () => add("memory.reviews", reviews.slice(fromReview - 1));
    for (const each of first === "steps" ? [addSteps, addReviews] : [addReviews, addSteps]) await each();

    const { snapshot, progress } = await read();
    expect(progress).toMatchObject({ covered: 6, sequence: 6 });
    const folded = withRecord(withSnapshot(emptyWindow(runId), snapshot, 6), steps[6], 6);
    await add("agent.steps", steps.slice(6));
    for (const window of [folded, (await read()).snapshot]) {
      expect(window.steps.map(({ id, number }) => [id, number])).toEqual(
        [4, 5, 6, 7].filter((n) => n >= fromStep).map((n) => [`s${n}`, n]),
      );
    }
  },
);

test("runs that are read together each get their own steps, eight to a query, and a retry goes alone", async () => {
  const partition = partitions++;
  const runIds = Array.from({ length: 10 }, (_, n) => `together${n}`);
  const events = runIds.flatMap((runId, count) =>
    Array.from({ length: count }, (_, n) => observed(runId, n + 1)),
  );
  const records = events.map((event, offset) => ({ offset, event }));
  await project(database, partition, [{ topic: "agent.steps", from: 0, next: records.length, records }]);
  let queries = 0;
  const counting: Database = {
    ...database,
    transaction: (work) => database.transaction(work).finally(() => queries++),
  };
  const reader = new RunReader(counting, partition);
  const read = await Promise.all(
    runIds.map((runId, n) => reader.read({ runId, generation: "live", covered: n % 2 ? null : 0 }, n === 4)),
  );
  expect(
    read.map(({ snapshot, progress }) => [snapshot.run.id, snapshot.steps.length, progress !== null]),
  ).toEqual(runIds.map((runId, n) => [runId, n, n % 2 === 1]));
  expect(queries).toBe(3);
});

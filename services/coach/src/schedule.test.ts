import { makeEvent } from "@onbook/schemas";
import fc from "fast-check";
import { expect, test } from "vitest";
import { statusOf } from "./schedule.ts";
import { Simulation } from "./testing/simulation.ts";
import { MOST_PENDING } from "./window.ts";

const runId = "run";
const step = (n: number, imported = false) =>
  makeEvent("StepObserved", { runId, at: n, stepId: `s${n}`, imported });
const steps = (from: number, count: number, imported = false) =>
  Array.from({ length: count }, (_, index) => step(from + index, imported));
const command = (n: number) =>
  makeEvent("EntryAddRequested", { runId, at: n, commandId: `c${n}`, kind: "knowledge", content: "told" });

const proposal = (n: number) =>
  makeEvent("ActionProposed", {
    runId,
    at: n,
    stepId: `s${n}`,
    checkId: `p${n}`,
    heldUntil: n % 4 ? 100 : 0,
  });
const refund = (n: number) =>
  makeEvent("StepActed", {
    runId,
    at: n,
    stepId: `s${n}`,
    actionId: "a",
    toolCalls: [{ id: "c", name: "refund", arguments: "{}" }],
  });

const idOf = (event: { reviewId?: string; checkId?: string }) => event.reviewId ?? event.checkId;

/** Small numbers, so that ids repeat. A burst is more than one page of the tables. */
const small = fc.integer({ min: 1, max: 12 });
const logs = fc
  .array(
    fc.oneof(
      { weight: 12, arbitrary: small.map((n) => [step(n)]) },
      { weight: 2, arbitrary: small.map((n) => [step(n + 20, true), refund(n + 20)]) },
      { weight: 6, arbitrary: small.map((n) => [step(n), proposal(n)].slice(n % 2)) },
      { weight: 3, arbitrary: small.map((n) => [command(n % 4)]) },
      { weight: 1, arbitrary: fc.constant([makeEvent("RunEnded", { runId, at: 1, reason: "idle" })]) },
      { weight: 1, arbitrary: small.map((n) => steps(n * 100, 70, n % 3 === 0)) },
    ),
    { minLength: 5, maxLength: 25 },
  )
  .map((parts) => parts.flat());

const MOVES: ((run: Simulation, n: number) => void)[] = [
  (run, n) => run.deliver(n % 3),
  (run, n) => run.deliver(n * 8),
  (run, n) => run.project(n % 3),
  (run, n) => run.project(n * 8),
  ...Array(5).fill((run: Simulation, n: number) => run.complete(n, n > 10)),
  (run) => run.lookForBacklog(),
  (run) => run.commit(),
  (run, n) => (n > 8 ? run.crash() : run.unload()),
];
const orderings = fc.array(fc.tuple(fc.nat(MOVES.length - 1), small), { minLength: 60, maxLength: 150 });

/** Checks `always` after each move of many orderings, and `finally` once all is quiet. */
function inEveryOrdering(check: { always?(run: Simulation): void; finally?(run: Simulation): void }) {
  fc.assert(
    fc.property(logs, orderings, (log, ordering) => {
      const run = new Simulation(log);
      for (const [move, n] of ordering) {
        MOVES[move](run, n);
        check.always?.(run);
      }
      run.settle();
      check.finally?.(run);
    }),
    { seed: 12, numRuns: 80, endOnFailure: true },
  );
}

test("each step is covered by exactly one verdict, under the number of its first appearance", () => {
  inEveryOrdering({
    finally(run) {
      const all = run.stepsBefore(run.log.length);
      const reviews = run.written("ReviewCompleted");
      const covered = reviews.flatMap(({ firstStep, lastStep }) => all.slice(firstStep - 1, lastStep));
      expect(covered.map((one) => one.stepId)).toEqual(all.map((one) => one.stepId));
      expect(reviews.map((review) => review.inputOffset)).toEqual(
        reviews.map(({ lastStep }) => all[lastStep - 1].offset),
      );
    },
  });
});

test("the offset never passes a live step without a verdict or an edit not yet applied, and reaches the end", () => {
  inEveryOrdering({
    always(run) {
      const output = run.output.slice(0, run.committed.events);
      const all = run.stepsBefore(run.log.length);
      const covered = run.written("ReviewCompleted", output).at(-1)?.lastStep ?? 0;
      // Steps before an imported one are backlog, which the tables remember.
      const open = all[Math.max(covered, all.findLastIndex((one) => one.imported) + 1)];
      expect(run.committed.offset).toBeLessThanOrEqual(open?.offset ?? run.log.length);
      const applied = run.written("KnowledgeSaved", output).map((saved) => saved.causeId);
      const passed = run.log.slice(0, run.committed.offset).map((record) => record.event);
      expect(
        run.written("EntryAddRequested", passed).filter(({ commandId }) => !applied.includes(commandId)),
      ).toEqual([]);
    },
    finally: (run) => expect(run.committed.offset).toBe(run.log.length),
  });
});

test("a run has one review at a time, and is busy exactly while an effect is outstanding", () => {
  inEveryOrdering({
    always(run) {
      expect(
        run.outstanding.filter(({ type }) => type === "review" || type === "requestSlot").length,
      ).toBeLessThan(2);
      expect(statusOf(run.state) === "busy").toBe(run.outstanding.length > 0);
    },
  });
});

test("operators' edits apply once each, in the order of the log", () => {
  inEveryOrdering({
    finally(run) {
      const asked = run.written(
        "EntryAddRequested",
        run.log.map((record) => record.event),
      );
      expect(run.written("KnowledgeSaved").map(({ causeId, sequence }) => [causeId, sequence])).toEqual(
        [...new Set(asked.map((one) => one.commandId))].map((id, index) => [id, index + 1]),
      );
    },
  });
});

test("each proposal gets one answer, before the offset passes it, and never waits for a review", () => {
  const idsIn = (events: { checkId: string }[]) => events.map((event) => event.checkId);
  const proposed = (run: Simulation, end: number) =>
    [
      ...new Set(
        idsIn(
          run.written(
            "ActionProposed",
            run.log.slice(0, end).map((record) => record.event),
          ),
        ),
      ),
    ].sort();
  inEveryOrdering({
    always(run) {
      const answered = idsIn(run.written("CheckAnswered", run.output.slice(0, run.committed.events)));
      expect(proposed(run, run.committed.offset).filter((id) => !answered.includes(id))).toEqual([]);
      if (run.state.proposals.length > 0) expect(run.state.reading).not.toBeNull();
    },
    finally(run) {
      expect(idsIn(run.written("CheckAnswered")).sort()).toEqual(proposed(run, run.log.length));
      const completed = idsIn(run.written("CheckCompleted"));
      expect(completed).toEqual([...new Set(completed)]);
      expect(run.effects.filter((effect) => effect.type === "check" && effect.deadline === 0)).toEqual([]);
    },
  });
});

test("a failing model costs a backlog no review and no check, and fails only live ones", () => {
  inEveryOrdering({
    finally(run) {
      const failed = [...run.written("ReviewCompleted"), ...run.written("CheckCompleted")].filter(
        ({ reasonCode }) => reasonCode === "provider-error",
      );
      const told = [...run.written("VerdictIssued"), ...run.written("CheckAnswered")].map(idOf);
      expect(failed.map(idOf).filter((id) => !told.includes(id))).toEqual([]);
    },
  });
});

test("a loaded run reads the tables no more, and keeps a bounded history", () => {
  const run = new Simulation(steps(1, 300));
  while (run.position < 300) {
    run.deliver(1);
    while (run.outstanding.length > 0) run.complete(0);
  }
  expect(run.written("ReviewCompleted")).toHaveLength(300);
  expect(run.effects.filter(({ type }) => type === "readRun")).toHaveLength(1);
  expect(run.state.window.steps).toHaveLength(200);
});

test.each([1, 2500])(
  "a run that is far behind, after %i records, keeps few in memory and skips its oldest steps",
  (first) => {
    const run = new Simulation(steps(1, 2500));
    run.deliver(first);
    run.complete(0);
    run.deliver(2500);
    expect(run.state.window.steps.length + run.state.window.buffered.length).toBeLessThanOrEqual(
      2 * MOST_PENDING,
    );
    run.settle();
    const reviews = run.written("ReviewCompleted");
    expect(reviews.at(-1)?.lastStep).toBe(2500);
    const overloaded = reviews.filter(({ reasonCode }) => reasonCode === "overloaded");
    expect(overloaded.length).toBeGreaterThan(0);
    expect(overloaded.filter(({ firstStep }) => firstStep > 2500 - MOST_PENDING)).toEqual([]);
  },
);

test("records that overflow the buffer during a load are read from the tables, and none is lost", () => {
  const run = new Simulation([step(1), step(2), ...Array(MOST_PENDING).fill(step(1)), step(3)]);
  run.deliver(1);
  run.deliver(MOST_PENDING + 2);
  run.complete(0);
  run.settle();
  expect(run.written("VerdictIssued").flatMap((verdict) => verdict.stepIds)).toEqual(["s1", "s2", "s3"]);
});

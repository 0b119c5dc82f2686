import { makeEvent } from "@onbook/schemas";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Simulation } from "./testing/simulation.ts";

const steps = (count: number, imported = false) =>
  Array.from({ length: count }, (_, n) =>
    makeEvent("StepObserved", { runId: "run", at: 1, stepId: `s${n + 1}`, observation: [], imported }),
  );
const spans = (run: Simulation) =>
  run.written("DigestWritten").map((one) => `${one.firstStep}-${one.lastStep}`);
const digestIn = (run: Simulation) => run.outstanding.findIndex(({ type }) => type === "digest");

/** Takes live steps through their reviews one by one, and leaves any digest in flight. */
function advance(run: Simulation, count: number): void {
  for (let step = 0; step < count; step++) {
    run.deliver(1);
    run.project(1);
    for (let open = 0; open >= 0; open = run.outstanding.findIndex(({ type }) => type !== "digest"))
      if (run.outstanding[open]?.type !== "digest") run.complete(open);
  }
}

test("reviews go on, and the offset with them, while a section is being written", () => {
  const run = new Simulation(steps(120));
  advance(run, 120);
  expect([run.state.covered, run.held, run.outstanding.length]).toEqual([120, [], 1]);
  run.settle();
  expect(spans(run)).toEqual(["1-32", "33-64", "65-96"]);
  expect(run.state.spent.usd).toBe(1.5);
});

test("a section that meets a failing model is tried again after a pause and a step, and never skipped", () => {
  const run = new Simulation(steps(70));
  advance(run, 64);
  run.complete(digestIn(run), true);
  advance(run, 2);
  expect(digestIn(run)).toBe(-1);
  run.now += 1000;
  advance(run, 1);
  run.complete(digestIn(run));
  expect(spans(run)).toEqual(["1-32"]);
});

test("of a run that is forgotten meanwhile, only the cost is recorded", () => {
  const run = new Simulation([...steps(100), makeEvent("RunForgotten", { runId: "run", at: 1 })]);
  advance(run, 101);
  run.complete(digestIn(run));
  expect(run.written("DigestWritten")).toMatchObject([{ content: "[forgotten]", costUsd: 0.5 }]);
  expect(run.outstanding).toEqual([]);
});

test("through crashes and outages, each section is in the log once, before the reviews that may see it", () => {
  const moves = fc.array(fc.nat(99), { minLength: 300, maxLength: 600 });
  const property = fc.property(fc.boolean(), moves, (imported, chosen) => {
    const run = new Simulation(steps(230, imported));
    for (const move of chosen) {
      run.now += 500;
      run.lookForBacklog();
      if (move < 1) run.crash();
      else if (move < 10) run.commit();
      else if (move < 25) run.deliver(3);
      else if (move < 40) run.project(4);
      else run.complete(move, move > 95);
    }
    run.settle();
    run.crash();
    run.log.push(
      { offset: 230, event: steps(232, imported).at(-2) as never },
      { offset: 231, event: steps(232, imported).at(-1) as never },
    );
    run.settle();
    expect(spans(run)).toEqual(["1-32", "33-64", "65-96", "97-128", "129-160", "161-192", "1-128"]);
    let covered = 0;
    for (const event of run.output) {
      if (event.type === "ReviewCompleted") covered = event.lastStep;
      if (event.type === "DigestWritten") expect(event.step).toBeGreaterThanOrEqual(covered);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

import { makeEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { Simulation } from "./testing/simulation.ts";

/** A live run that another coach takes over after `before` steps, and that then takes one more. */
function takenOver(before: number, callsModel: boolean) {
  const steps = Array.from({ length: before + 1 }, (_, n) =>
    makeEvent("StepObserved", { runId: "run", at: 1, stepId: `s${n + 1}`, observation: [] }),
  );
  const run = new Simulation(steps.slice(0, before));
  run.settle();
  run.crash();
  run.coveredStepsRead = before;
  run.agent = {
    ...run.agent,
    plan: () => ({ trigger: "interval" }),
    settingsFor: () => ({ promptVersion: callsModel ? "lean-0" : "none" }),
    shrink: (view) => view.steps.map((step) => ({ ...step, identifiers: null })),
  };
  run.log.push({ event: steps[before], offset: before });
  run.settle();
  const shrunk = (some: { identifiers?: string | null }[]) =>
    some.filter((step) => step.identifiers === null).length;
  const review = run.effects.findLast((effect) => effect.type === "review");
  return {
    inReview: shrunk(review?.view.steps ?? []),
    afterVerdict: shrunk(run.state.window.steps),
    later: run.effects.some(({ type }) => type === "shrinkLater"),
  };
}

test("after a takeover, a verdict by rules does not wait for a long run's steps to be shrunk", () => {
  expect(takenOver(40, false)).toEqual({ inReview: 0, afterVerdict: 0, later: true });
});

test("a model's review does not hold them whole", () => {
  expect(takenOver(40, true)).toMatchObject({ inReview: 40, afterVerdict: 41 });
});

test("a short run is shrunk at its verdict", () => {
  expect(takenOver(10, false)).toEqual({ inReview: 0, afterVerdict: 11, later: false });
});

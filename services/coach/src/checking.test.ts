import { makeEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { Simulation } from "./testing/simulation.ts";

const runId = "run";
const step = (n: number, more = {}) => makeEvent("StepObserved", { runId, at: n, stepId: `s${n}`, ...more });
const proposal = (n: number, more = {}) =>
  makeEvent("ActionProposed", { runId, at: n, stepId: `s${n}`, checkId: `p${n}`, heldUntil: 100, ...more });
const acted = (n: number, name: string) =>
  makeEvent("StepActed", {
    runId,
    at: n,
    stepId: `s${n}`,
    actionId: `a${n}`,
    toolCalls: [{ id: "c", name, arguments: "{}" }],
  });

/** A run that has read all of its log, and has been loaded. */
function given(...log: ConstructorParameters<typeof Simulation>[0]) {
  const run = new Simulation(log);
  run.deliver(log.length);
  run.complete(0);
  return run;
}
const waitingFor = (run: Simulation) => run.outstanding.map(({ type }) => type);

test("a check starts before the review of its step, and sees the run up to that step", () => {
  const run = given(step(1), acted(1, "get_order"), proposal(1), step(2));
  expect(waitingFor(run)).toEqual(["check", "requestSlot"]);
  expect(run.outstanding[0]).toMatchObject({
    deadline: 100,
    view: { backlog: false, steps: [{ number: 1, action: null }] },
  });
});

test("a check is answered while its run's review is in flight, and its cost and objection reach the next one", () => {
  const run = new Simulation([step(1), proposal(1), step(2)]);
  run.deliver(1);
  for (const _ of ["load", "slot"]) run.complete(0);
  run.deliver(2);
  expect(waitingFor(run)).toEqual(["review", "check"]);
  run.complete(1);
  expect(run.output).toMatchObject([
    { type: "CheckCompleted", checkId: "p1", step: 1, outcome: "objected", costUsd: 0.25 },
    { type: "CheckAnswered", checkId: "p1", stepId: "s1", objection: "Mind it." },
  ]);
  for (const _ of ["review", "slot"]) run.complete(0);
  expect(run.outstanding[0]).toMatchObject({
    view: { spent: { usd: 0.25 }, reminders: [{ step: 1, text: "Mind it." }] },
  });
});

test("a reply that its gateway withheld for an enforced lesson is recorded as objected to, with no model call", () => {
  const enforced = { heldUntil: 1, enforcedLessonId: "L0123456789", enforcedObjection: "Forbidden." };
  const run = given(step(1), proposal(1, enforced));
  expect(waitingFor(run)).not.toContain("check");
  expect(run.written("CheckCompleted")).toMatchObject([
    { outcome: "objected", objection: "Forbidden.", cites: ["L0123456789"] },
  ]);
});

test.each([
  ["its deadline has passed", [step(1), proposal(1, { heldUntil: 1 })], "too-late"],
  ["its step is unknown", [step(1), proposal(7)], "other"],
  ["its run is forgotten", [step(1), makeEvent("RunForgotten", { runId, at: 1 }), proposal(1)], "other"],
])("a proposal is skipped at once, with no model call, if %s", (_, log, reasonCode) => {
  const run = given(...log);
  expect(waitingFor(run)).not.toContain("check");
  expect(run.written("CheckCompleted")).toMatchObject([{ outcome: "skipped", reasonCode }]);
  expect(run.written("CheckAnswered")).toMatchObject([{ outcome: "skipped" }]);
});

test("a proposal that is not held has no deadline, and a muted run's objection is suppressed", () => {
  const run = given(
    step(1),
    makeEvent("RunMuted", { runId, at: 1, muted: true }),
    proposal(1, { heldUntil: null }),
  );
  run.complete(0);
  expect(run.output).toMatchObject([
    { outcome: "suppressed", reason: "the run is muted", objection: "Mind it." },
    { outcome: "suppressed", objection: null },
  ]);
  expect(run.state.reminders).toEqual([]);
});

test("an import's writes are checked, as is its first claim of being done after a user's message, and no gateway hears", () => {
  const tools = ["get_order", "cancel_order", "finish", "finish", "finish", "refund_order"];
  const run = new Simulation(
    tools.flatMap((tool, index) => [
      step(index + 1, {
        imported: true,
        observation: [{ speaker: index === 4 ? "user" : "tool", text: "" }],
      }),
      acted(index + 1, tool),
    ]),
  );
  // The first write is not in the log yet when its step is reviewed.
  run.project(3);
  run.lookForBacklog();
  while (run.outstanding.length > 0) run.complete(0);
  run.settle();
  expect(run.written("CheckCompleted").map(({ step, kind }) => `${step} ${kind}`)).toEqual([
    "2 write",
    "3 done",
    "5 done",
    "6 write",
  ]);
  expect(run.written("CheckAnswered")).toEqual([]);
});

import { FORGOTTEN, type LessonEvent } from "@onbook/schemas";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lessonEvent } from "./events.ts";
import { evolve, type Lesson, tasksBehind, wasActiveAt } from "./lesson.ts";
import { belongsTo, ownershipOf, reaches } from "./scope.ts";

const lessonId = "L0123456789";
const step = (runId: string, at = 1, taskHash = runId) => ({ runId, stepId: "s", taskHash, at });
const proposal = (at: number, more = {}) =>
  lessonEvent("LessonProposed", {
    ...{ lessonId, at, content: "Use python3.", source: "learned", remedy: "python3" },
    ...{ evidence: [step("a"), step("b"), step("c")], ...more },
  });
const approval = (at: number) => lessonEvent("LessonApproved", { lessonId, at, operator: "ana" });
const retirement = (at: number, reason) => lessonEvent("LessonRetired", { lessonId, at, reason });
const added = (...evidence) => lessonEvent("LessonEvidenceAdded", { lessonId, at: 1, evidence });
const withdrawn = (...runIds) => lessonEvent("LessonEvidenceWithdrawn", { lessonId, at: 1, runIds });

function after(...events: LessonEvent[]): Lesson {
  const lessons = new Map<string, Lesson>();
  for (const event of events) evolve(lessons, event);
  return lessons.get(lessonId) as Lesson;
}

test("a lesson is active from its approval to its retirement", () => {
  expect(after(proposal(10)).state).toBe("proposed");
  const lesson = after(proposal(10), approval(20), retirement(30, "harmful"), approval(40));
  expect(lesson).toMatchObject({ state: "active", approvedBy: "ana", retirement: null });
  expect([19, 20, 29, 30, 39, 40].filter((at) => wasActiveAt(lesson, at))).toEqual([20, 29, 40]);
});

test.each([
  ["operator", "retired"],
  ["harmful", "retired"],
  ["merged", "proposed"],
  ["stale", "proposed"],
  ["withdrawn", "proposed"],
])("a lesson retired as %s and learned again is %s", (reason, state) => {
  const history = [proposal(10), retirement(30, reason)];
  expect(after(...history, proposal(50)).state).toBe("retired");
  expect(after(...history, proposal(50, { evidence: [step("d", 40)] })).state).toBe(state);
  expect(after(...history, proposal(50, { evidence: [step("d", 40)], team: "other" })).state).toBe("retired");
});

test("withdrawing erases the text, even of a lesson that an operator has retired, and nobody can approve it", () => {
  const lesson = after(proposal(10), retirement(20, "operator"), retirement(30, "withdrawn"), approval(40));
  expect(lesson).toMatchObject({ content: FORGOTTEN, remedy: null, retirement: { reason: "operator" } });
});

test("evidence of a forgotten run does not come back", () => {
  expect(tasksBehind(after(proposal(10), withdrawn("a"), added(step("a"), step("d"))))).toBe(3);
});

test("evidence is bounded, and one task cannot push out the others", () => {
  const many = (taskHash?: string) => Array.from({ length: 99 }, (_, n) => step(`r${n}`, 9 + n, taskHash));
  expect(after(proposal(10), added(...many())).evidence).toHaveLength(50);
  expect(tasksBehind(after(proposal(10), added(...many("one"))))).toBe(4);
});

test("repeating any earlier event changes nothing", () => {
  const makers = [
    approval,
    (at) => proposal(at, { evidence: [step(`p${at}`, at)] }),
    (at) => added(step(`r${at}`, at)),
    (at) => withdrawn(`r${at - 1}`),
    ...["operator", "stale", "harmful"].map((reason) => (at) => retirement(at, reason)),
  ];
  const property = fc.property(fc.array(fc.constantFrom(...makers)), fc.nat(), (chosen, pick) => {
    const events = [proposal(1), ...chosen.map((make, index) => make(index + 2))];
    expect(after(...events, events[pick % events.length])).toEqual(after(...events));
  });
  fc.assert(property, { seed: 17, numRuns: 1000 });
});

test("a lesson stays with its team, and one that a plain token taught follows that token", () => {
  const owners = [null, "plain", "other", "team:a", "team:b", "contested"];
  const reached = (lesson, teamOf?) => owners.filter((owner) => belongsTo(lesson, owner, teamOf));
  expect(reached(ownershipOf("team:a"))).toEqual(["team:a"]);
  expect(reached(ownershipOf("plain"))).toEqual(["plain"]);
  expect(reached(ownershipOf(null))).toEqual([null, "plain", "other"]);
  expect(ownershipOf("contested")).toBeNull();
  const listed = (owner) => ({ plain: "a", "team:a": "a", "team:b": "b" })[owner] ?? null;
  expect(reached(ownershipOf("plain"), listed)).toEqual(["plain", "team:a"]);
  expect(reached(ownershipOf(null), listed)).toEqual([null, "other"]);
});

test("a run needs all of a lesson's labels, and its kind of agent", () => {
  const lesson = after(proposal(1, { labels: { env: "prod" }, agentKind: "coder" }));
  const run = { owner: null, labels: { env: "prod", repo: "x" }, agentKind: "coder" };
  const others = [{}, { labels: {} }, { agentKind: "support" }, { agentKind: null }];
  expect(others.map((other) => reaches(lesson, { ...run, ...other }))).toEqual([true, false, false, false]);
});

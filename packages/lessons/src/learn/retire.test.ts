import type { Outcome } from "@onbook/memory";
import { expect, test } from "vitest";
import { evolveLesson, type Lesson } from "../lesson.ts";
import { effectOf } from "./effect.ts";
import { type Delivery, retirementOf, withdrawalsFrom } from "./retire.ts";
import { Fleet, fails, lacks, runs } from "./testing/fleet.ts";

const DAY = 86_400_000;
const taught = new Fleet().tasks(3, () => [lacks("tree src"), runs("find src")]);
const [warning] = taught.warnings;
const remedy: Lesson = { ...warning, when: { ...warning.when, tool: null, arguments: null } };
const [without] = new Fleet().tasks(3, () => [lacks("tree src"), runs("make")]).remedies;
const written: Lesson = {
  ...remedy,
  source: "written",
  remedy: null,
  when: { tool: "bash", arguments: "git push", failure: null },
};
const drawn: Lesson = {
  ...remedy,
  source: "drawn",
  remedy: null,
  when: { tool: null, arguments: null, failure: null },
};

function effect(lesson: Lesson, outcomes: Outcome[], ended = true, before = [lacks("tree src")]) {
  const after = outcomes.map((outcome) => {
    const toolCalls = [
      { id: "c", name: "bash", arguments: JSON.stringify({ command: outcome.commands[0].text }) },
    ];
    return { action: { text: "", reasoning: null, toolCalls }, outcomes: [outcome] };
  });
  const { followed, worked } = effectOf(lesson, { before, after, ended });
  return [followed, worked];
}

test.each<[string, Lesson, Outcome[], (boolean | null)[]]>([
  ["a remedy that is taken", remedy, [runs("ls"), runs("find .")], [true, true]],
  ["a remedy that fails", remedy, [lacks("find .")], [true, false]],
  [
    "a remedy that is taken too late",
    remedy,
    [runs("ls"), runs("ls"), runs("ls"), runs("find .")],
    [false, null],
  ],
  ["doing without", without, [runs("make")], [true, true]],
  ["installing what it could do without", without, [runs("apk add tree")], [false, null]],
  ["a warning's remedy that is ignored after the failure", warning, [runs("ls -R")], [false, null]],
  ["an operator's rule that is kept", written, [fails("git status", "fatal: no")], [true, false]],
  ["an operator's rule that is broken", written, [runs("git push")], [false, null]],
  ["advice that names no call", drawn, [runs("ls")], [null, null]],
  ["a run that ends there", remedy, [], [null, null]],
])("the effect of %s", (_name, lesson, outcomes, expected) => {
  expect(effect(lesson, outcomes)).toEqual(expected);
});

test("a warning before a call is followed if the call is not made", () => {
  expect(effect(warning, [runs("ls -R")], true, [])).toEqual([true, true]);
  expect(effect(warning, [runs("tree")], true, [])).toEqual([false, null]);
});

test("a remedy is not counted as ignored while the run may still take it", () => {
  expect(effect(remedy, [runs("ls")], false)).toEqual([null, null]);
});

let serial = 0;
const times = (count: number, given: Partial<Delivery>): Delivery[] =>
  Array.from({ length: count }, () => ({
    runId: `r${serial++}`,
    at: 10,
    followed: true,
    worked: null,
    helpful: null,
    reward: null,
    ...given,
  }));

test.each<[string | null, Delivery[]]>([
  ["Following it failed in 5 of 9 runs.", [...times(5, { worked: false }), ...times(4, { worked: true })]],
  [null, [...times(5, { worked: false }), ...times(5, { worked: true })]],
  [null, times(9, { worked: false, runId: "one" })],
  [
    "3 of 4 ratings say that it did not help.",
    [...times(3, { helpful: false }), ...times(1, { helpful: true })],
  ],
  [null, times(2, { helpful: false })],
  [
    "0 of 10 runs that followed it passed, and 10 of 10 that did not.",
    [...times(10, { reward: 0 }), ...times(10, { followed: false, reward: 1 })],
  ],
  [null, [...times(10, { reward: 0 }), ...times(10, { followed: false, reward: 0 })]],
])("harm: %s", (detail, deliveries) => {
  expect(retirementOf(remedy, deliveries, 20)).toEqual(
    detail && expect.objectContaining({ reason: "harmful", detail }),
  );
  expect(retirementOf(written, deliveries, 20)).toBeNull();
  expect(retirementOf({ ...remedy, revivedAt: 15 }, deliveries, 20)).toBeNull();
});

test("a lesson that nothing bears out for 90 days is stale, and a warning is not kept alive by being heeded", () => {
  const stale = (lesson: Lesson, deliveries: Delivery[]): boolean =>
    retirementOf(lesson, deliveries, 91 * DAY) !== null;
  const lately = times(1, { at: 80 * DAY });
  expect([stale(remedy, []), stale(remedy, lately), stale(warning, lately), stale(written, [])]).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test("forgetting takes back evidence, and erases a lesson that has too little or was drawn from that run", () => {
  const later = { runId: "later", stepId: null, taskHash: "another", at: 99 };
  const after = (lesson: Lesson, ...runIds: string[]) => {
    const four = { ...lesson, evidence: [...lesson.evidence, later] };
    const { erased, evidence } = withdrawalsFrom(four, new Set(runIds), 100).reduce(
      evolveLesson,
      four,
    ) as Lesson;
    return [evidence.length, erased];
  };
  expect(after(remedy, "other")).toEqual([4, false]);
  expect(after(remedy, "run-1")).toEqual([3, false]);
  expect(after(remedy, "run-1", "later")).toEqual([2, true]);
  expect(after(drawn, "other")).toEqual([4, false]);
  expect(after(drawn, "run-1")).toEqual([3, true]);
});

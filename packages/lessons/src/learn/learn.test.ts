import type { Outcome } from "@onbook/memory";
import { matchesAny } from "@onbook/service";
import { expect, test } from "vitest";
import { lessonEvent } from "../events.ts";
import { evolve, tasksBehind } from "../lesson.ts";
import { bearsOnFailure, warnsOf } from "./bears.ts";
import { learn } from "./learn.ts";
import { mergesInto } from "./merge.ts";
import { NoteTaker } from "./notes.ts";
import { follows } from "./remedies.ts";
import { taskHashOf } from "./tally.ts";
import { calls, Fleet, fails, lacks, runs } from "./testing/fleet.ts";

const replaced = (n: number): Outcome[] => [
  lacks(`tree /srv/site${n}`),
  runs(`find /srv/site${n} -maxdepth 2`),
];
const doesWithout = (): Outcome[] => [lacks("tree src"), runs("make"), runs("make test")];
const texts = (lessons: { content: string }[]): string[] => lessons.map(({ content }) => content);

test("a remedy needs three distinct tasks, however many runs two of them have", () => {
  const fleet = new Fleet();
  for (const task of ["a", "b", "a", "b", "a"]) fleet.run(task, replaced(1));
  expect(fleet.standing).toEqual([]);
  fleet.run("c", replaced(2));
  expect(fleet.remedies).toMatchObject([
    {
      remedy: "find",
      content: "`tree` is usually not installed here. Other runs used `find` instead, and that worked.",
    },
  ]);
  expect(tasksBehind(fleet.tasks(1, replaced).remedies[0])).toBe(4);
});

test.each<[string, (n: number) => Outcome[], string | null, string]>([
  ["doing without", doesWithout, null, "Other runs carried on without it."],
  [
    "installing a module",
    () => [
      fails("python -c 'import yaml'", "ModuleNotFoundError: No module named 'yaml'"),
      runs("python -m pip install yaml six"),
    ],
    "pip install yaml",
    "The Python module `yaml` is usually not installed here. Other runs added it with `pip install yaml`.",
  ],
  [
    "a timeout",
    (n) => [
      fails(`cd p${n} && gradle build | tail`, "Command timed out after 30s"),
      runs("nohup gradle build > log &"),
    ],
    "nohup gradle",
    "`gradle` usually runs out of time here. In other runs it worked as `nohup gradle … &`.",
  ],
  [
    "a step that must come first",
    (n) => [
      fails(`apk add lib${n}`, "ERROR: unable to select packages"),
      runs("apk update"),
      runs(`apk add lib${n}`),
    ],
    "apk update",
    "In other runs it worked after `apk update`.",
  ],
  [
    "a failure that a pipe hid",
    (n) => [
      runs(`tree dir${n} | head; ls`, `sh: 1: tree: not found\n${"x\n".repeat(30)}`),
      runs(`find dir${n}`),
    ],
    "find",
    "used `find` instead",
  ],
  [
    "a tool that needs another first",
    (n) => [
      calls("get_order", { id: n }, "Error: token expired", true),
      calls("login", {}),
      calls("get_order", { id: n }),
    ],
    "login",
    '`get_order` usually fails here with "token expired". In other runs it worked after `login`.',
  ],
  [
    "a tool's argument",
    (n) => [
      calls("export", { id: n, format: "xml" }, "Error: format not supported", true),
      calls("export", { id: n, format: "csv" }),
    ],
    "export format=csv",
    "In other runs it worked with `format=csv`.",
  ],
  [
    "an argument too many",
    (n) => [calls("search", { q: n, page: 0 }, "HTTP 400 Bad Request", true), calls("search", { q: n })],
    "search without page",
    "In other runs it worked without `page`.",
  ],
  [
    "trying again",
    (n) => [calls("quote", { id: n }, "Error: service busy", true), calls("quote", { id: n })],
    "quote",
    "the same call worked on the next try",
  ],
])("learns from %s", (_name, outcomes, remedy, text) => {
  const { remedies } = new Fleet().tasks(3, outcomes);
  expect(remedies).toMatchObject([{ remedy, content: expect.stringContaining(text) }]);
  const [failure, ...later] = outcomes(9);
  expect(bearsOnFailure(remedies[0], failure)).toBe(true);
  expect(later.some((outcome) => bearsOnFailure(remedies[0], outcome))).toBe(false);
  if (remedy) expect(later.some(({ commands }) => follows(remedy, commands))).toBe(true);
});

test.each<[string, (n: number) => Outcome[]]>([
  [
    "each task does something else",
    (n) => [fails("make", "make: *** Error 2"), runs(`tool${n} x`), runs("make")],
  ],
  [
    "what came next did not help",
    () => [fails("make", "make: *** Error 2"), runs("git pull"), fails("make", "make: *** Error 2")],
  ],
  [
    "the run gets the program much later",
    () => [...doesWithout(), runs("ls"), runs("ls"), runs("/opt/bin/tree src")],
  ],
  [
    "broken quotes made a program of a word",
    () => [
      fails("ruby -e 'it's'\nputs 1", "sh: 2: puts: not found\nsh: 3: Syntax error: end of file unexpected"),
      runs("make"),
    ],
  ],
  ["all that the run tried next failed too", () => [lacks("tree src"), lacks("exa src")]],
  ["the run ends at the failure", () => [lacks("tree src")]],
])("learns no remedy where %s", (_name, outcomes) => {
  expect(new Fleet().tasks(4, outcomes).remedies).toEqual([]);
});

test("the sub-agents of one run are one task", () => {
  const hashes = (...parents: (string | null)[]): number =>
    new Set(parents.map((parentRunId, n) => taskHashOf({ task: `Part ${n}`, parentRunId }))).size;
  expect([hashes("a", "a", "a"), hashes("a", "b", null, null)]).toEqual([1, 4]);
});

test("warns only of what most tasks lack", () => {
  expect(new Fleet().tasks(3, () => [runs("tree .")]).tasks(3, replaced).warnings).toEqual([]);
  expect(texts(new Fleet().tasks(3, replaced).warnings)).toEqual([
    "`tree` is usually not installed here. Other runs used `find` instead, and that worked.",
  ]);
});

test.each<[string, boolean, Outcome[]]>([
  ["cd src && timeout 5 tree -L 2 | head", true, []],
  ["tree", true, [runs("which tree find", "/usr/bin/find")]],
  ["tree", true, [lacks("tree")]],
  ["tree", false, [runs("which tree find", "/usr/bin/tree")]],
  ["tree", false, [runs("tree /")]],
  ["tree", false, [lacks("tree"), runs("apt-get install -y tree")]],
  ["tree 2>/dev/null", false, []],
  ["tree || ls -R", false, []],
  ["apk add tree && tree", false, []],
  ["echo 'a; tree'; git ls-tree HEAD", false, []],
])("a warning before `%s` is %s", (line, expected, history) => {
  const [warning] = new Fleet().tasks(3, replaced).warnings;
  expect(warnsOf(warning, runs(line).commands[0], history)).toBe(expected);
  if (expected) expect(matchesAny([warning.when.arguments ?? ""])(line)).toBe(true);
});

test("a tool that always fails has one warning, and one that fails with a choice is warned of for that choice", () => {
  const always = new Fleet().tasks(4, () => [
    calls("export", { format: "xml", zip: true }, "Error: disk quota exceeded", true),
  ]);
  expect(texts(always.warnings)).toEqual(['`export` usually fails here with "disk quota exceeded".']);
  const byChoice = new Fleet()
    .tasks(4, () => [calls("export", { format: "csv" })])
    .tasks(4, () => [calls("export", { format: "xml", zip: true }, "Error: bad format", true)]);
  expect(texts(byChoice.warnings)).toEqual([
    '`export` with `format=xml` usually fails here with "bad format".',
  ]);
});

test("does not warn of a call whose remedy the run has taken, or that only needs a second try", () => {
  const order = calls("get_order", { id: 1 });
  const refused = calls("get_order", { id: 1 }, "Error: token expired", true);
  const [warning] = new Fleet().tasks(3, () => [refused, calls("login", {}), order]).warnings;
  expect([[], [calls("login", {})]].map((history) => warnsOf(warning, order.commands[0], history))).toEqual([
    true,
    false,
  ]);
  expect(new Fleet().tasks(3, () => [refused, order]).warnings).toEqual([]);
});

test("a warning goes stale when the machines get the program, and comes back when they lose it", () => {
  const fleet = new Fleet().tasks(3, replaced);
  const [{ id }] = fleet.warnings;
  expect(fleet.tasks(3, () => [runs("tree .")]).all.get(id)?.retirement).toMatchObject({
    reason: "stale",
    detail: "It held for 50% of the latest 6 tasks.",
  });
  expect(fleet.tasks(4, replaced).warnings).toMatchObject([{ id }]);
});

test("a widened lesson goes stale only by the kind of agent that taught it", () => {
  const taught = new Fleet().tasks(3, replaced);
  const [{ id: lessonId }] = taught.standing;
  evolve(taught.all, lessonEvent("LessonWidened", { lessonId, at: 3 }));
  const facts = new Fleet().tasks(5, () => [runs("tree .")]).facts;
  const retiredBy = (agentKind: string) =>
    learn({
      scope: { team: null, owner: null, agentKind },
      facts,
      episodes: [],
      lessons: taught.standing,
      active: true,
      at: 9,
    });
  expect(retiredBy("other")).toEqual([]);
  expect(retiredBy("coder")).toMatchObject([{ lessonId, reason: "stale" }]);
});

test("a better lesson takes the place of its near-duplicate, but not before it is approved", () => {
  const [auto, propose] = [true, false].map((active) => {
    const fleet = new Fleet().tasks(3, doesWithout);
    fleet.active = active;
    return fleet.tasks(6, replaced);
  });
  expect(auto.remedies).toMatchObject([{ remedy: "find" }]);
  expect([...auto.all.values()].map(({ retirement }) => retirement?.mergedInto)).toContain(
    auto.remedies[0].id,
  );
  expect(propose.remedies.map(({ remedy, state }) => [remedy, state])).toEqual([
    [null, "active"],
    ["find", "proposed"],
  ]);
});

test("one lesson speaks before the call and after its failure, and a failure that is not usual has only the second", () => {
  const fleet = new Fleet().tasks(3, () => [runs("tree .")]).tasks(3, replaced);
  expect(fleet.standing).toMatchObject([{ when: { tool: null }, remedy: "find" }]);
  const [{ id }] = fleet.standing;
  expect(fleet.tasks(4, replaced).standing).toMatchObject([
    { when: { tool: expect.any(String) }, remedy: "find" },
  ]);
  expect(fleet.all.get(id)?.retirement?.mergedInto).toBe(fleet.standing[0].id);
  fleet.tasks(1, replaced).tasks(3, () => [runs("tree .")]);
  expect(fleet.standing).toMatchObject([{ id }]);
});

test("a warning that only just holds still gets better advice", () => {
  const fleet = new Fleet().tasks(3, doesWithout).tasks(1, () => [runs("tree .")]);
  for (let pair = 0; pair < 3; pair++)
    fleet.tasks(1, () => [runs("tree .")]).tasks(pair < 2 ? 2 : 1, replaced);
  expect(fleet.warnings).toMatchObject([{ remedy: "find" }]);
});

test("approving a successor merges the lesson before it, unless an operator has asked for that one back", () => {
  const fleet = new Fleet().tasks(3, doesWithout);
  fleet.active = false;
  const [old, { id: lessonId }] = fleet.tasks(6, replaced).standing;
  const merges = () => mergesInto(fleet.all.get(lessonId), fleet.all.values(), 21);
  expect(merges()).toEqual([]);
  evolve(fleet.all, lessonEvent("LessonApproved", { lessonId, at: 20 }));
  expect(merges()).toMatchObject([{ lessonId: old.id, mergedInto: lessonId }]);
  evolve(fleet.all, merges()[0]);
  evolve(fleet.all, lessonEvent("LessonApproved", { lessonId: old.id, at: 22 }));
  expect(merges()).toEqual([]);
});

test("advice gives way when runs stop taking it, and does not flap on the way", () => {
  const fleet = new Fleet().tasks(3, replaced).tasks(4, doesWithout);
  expect([...fleet.all.values()]).toMatchObject([{ remedy: "find", state: "active" }]);
  expect(texts(fleet.tasks(1, doesWithout).standing)).toEqual([
    "`tree` is usually not installed here. Other runs carried on without it.",
  ]);
});

test("what an operator has retired does not come back, in the same words or others", () => {
  const fleet = new Fleet().tasks(3, doesWithout);
  evolve(
    fleet.all,
    lessonEvent("LessonRetired", { lessonId: fleet.warnings[0].id, at: 3, reason: "operator" }),
  );
  expect(fleet.tasks(3, doesWithout).standing).toEqual([]);
  expect(fleet.tasks(12, replaced).standing).toMatchObject([{ when: { tool: null }, remedy: "find" }]);
});

test("a run's notes stay small, whatever it does", () => {
  const taker = new NoteTaker();
  for (let n = 0; n < 600; n++)
    taker.step({ stepId: `s${n}`, at: n }, [
      lacks(`p${n.toString(26).replace(/\d/g, "z")}x${n % 9} f${n}.txt`),
    ]);
  expect(JSON.stringify(taker.notes()).length).toBeLessThan(16_000);
  expect(taker.facts.size).toBeLessThanOrEqual(250);
});

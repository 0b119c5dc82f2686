import { expect, test } from "vitest";
import { calls, edits, eventsOf, fails, type Move, runs, times } from "../testing/moves.ts";
import { RunFold } from "./fold.ts";
import { subjectOf } from "./subject.ts";

function folded(events) {
  const run = { run_id: "run", observed: 0, ended: false, streaks: [] };
  const fold = new RunFold({ run, steps: new Set(), followed: new Set(), halves: new Map() });
  for (const [offset, event] of events.entries()) fold.apply(event, offset);
  return fold;
}
const after = (...moves: Move[]) => folded(eventsOf("run", ...moves));
const loopsIn = (moves: Move[]) => [...after(...moves).loops.values()].map(({ streak }) => streak.repeats);
const kindOf = (move: Move) => after(move).failures[0];

const broken = fails("pytest", "AssertionError: 1 != 2");
const others = (count: number) => Array.from({ length: count }, (_, n) => runs(`cat file${n}`));

test.each<[string, Move[], number[]]>([
  ["the same failure three times", times(3, broken), [3]],
  ["the same failure after edits that did not help", [broken, edits("a"), broken, edits("b"), broken], [3]],
  [
    "the same failure but for its timing",
    [1, 2, 3].map((n) => fails("make", `Error: gave up in ${n}s`)),
    [3],
  ],
  ["the same call and answer, on and on", times(9, calls("transfer", {}, "done")), [9]],
  ["two calls in turn", times(4, runs("ls"), runs("pwd")), [4, 4]],
  [
    "one call with its arguments reordered",
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
      { a: 1, b: 2 },
    ].map((given) => calls("book", given, "Error: full", true)),
    [3],
  ],
])("finds a loop in %s", (_, moves, repeats) => {
  expect(loopsIn(moves)).toEqual(repeats);
});

test.each<[string, Move[]]>([
  ["a failure seen twice", times(2, broken)],
  ["a test whose result changes", [5, 4, 3, 2].map((n) => fails("pytest", `${n} failed`))],
  ["a test that passed in between", [broken, broken, runs("pytest"), broken]],
  [
    "a test that passes after each edit",
    ["a", "b", "c", "d", "e"].flatMap((n) => [edits(n), runs("pytest")]),
  ],
  ["failures far apart", times(3, broken, ...others(10))],
  ["sleeping and looking", times(20, runs("sleep 60; tail train.log", "epoch 1"))],
  ["looking, then sleeping", times(9, runs("cat train.log && sleep 60", "epoch 1"))],
  ["trying a server between sleeps", times(9, runs("sleep 5"), fails("curl localhost", "curl: (7) refused"))],
  ["asking after a job", times(9, calls("get_job", { id: 1 }, '{"state":"pending"}'))],
])("finds no loop in %s", (_, moves) => {
  expect(loopsIn(moves)).toEqual([]);
});

test("a loop is over when the result changes, the run moves on or the run ends", () => {
  const stuck = times(3, broken);
  expect(after(...stuck).ongoing()).toHaveLength(1);
  expect(after(...stuck, runs("pytest")).ongoing()).toEqual([]);
  expect(after(...stuck, ...others(11)).ongoing()).toEqual([]);
  expect(folded([...eventsOf("run", ...stuck), { type: "RunEnded" }]).ongoing()).toEqual([]);
});

test("judges a step by the last attempt that got an answer", () => {
  const [first, action, result] = eventsOf("run", broken);
  const [, earlier] = eventsOf("run", runs("ls"));
  const abandoned = { ...earlier, actionId: "abandoned" };
  const refused = { ...earlier, actionId: "refused", error: "overloaded" };
  expect(folded([first, abandoned, action, refused, abandoned, result]).failures).toMatchObject([
    { call: "pytest", step: 2 },
  ]);
});

test.each([
  ["Error: flight HAT030 not available on 2024-05-13", "Error: flight HAT271 not available on 2024-06-01"],
  ["cat: /app/a.txt: No such file or directory", "cat: /srv/b/c.md: No such file or directory"],
  ["bash: jq: command not found", "/bin/sh: 1: jq: not found"],
  ["Error: gift_card_3481935 is unknown to a@b.org", "Error: gift_card_7504069 is unknown to c@d.com"],
])("takes %j and %j for one failure", (one, other) => {
  expect(kindOf(fails("./a", one)).id).toBe(kindOf(fails("./b", other)).id);
});

test.each([
  [fails("./a", "ImportError: No module named 'yaml'"), fails("./a", "ImportError: No module named 'six'")],
  [fails("pip install x", "Command timed out"), fails("cd app && make", "Command timed out")],
  [calls("book", {}, "Error: not found", true), calls("cancel", {}, "Error: not found", true)],
])("tells failures with different causes apart (%#)", (one, other) => {
  expect(kindOf(one).id).not.toBe(kindOf(other).id);
});

test.each([
  "HTTP # from https://api.example.com/orders/17",
  "Request failed with status code #",
  "Error: # after 3 tries",
  "curl: (22) The requested URL returned error: #",
  '{"status":#,"message":"Request 17 failed"}',
  '{"error":{"code":#,"message":"Failed"}}',
  "error TS2#: wrong",
  "worker exited with code #",
])("tells the codes in %j apart, whatever else varies", (template) => {
  const idOf = (code: number, other = "17") =>
    kindOf(calls("fetch", {}, template.replace("#", String(code)).replace("17", other), true)).id;
  expect(new Set([401, 404, 429, 500].map((code) => idOf(code))).size).toBe(4);
  expect(idOf(404, "18")).toBe(idOf(404));
});

test("a reminder is about the failure whose error or call it quotes, if any", () => {
  const seen = [
    { failure_id: "lock", call: "npm install", error: "npm error EBUSY: resource busy or locked" },
    { failure_id: "yaml", call: "pytest tests", error: "ModuleNotFoundError: No module named 'yaml'" },
  ];
  expect(subjectOf("Step 3 showed there is no module named yaml; install it first.", seen)).toBe("yaml");
  expect(subjectOf("`npm install` already broke at step 2.", seen)).toBe("lock");
  expect(subjectOf("The user said that the file must not change.", seen)).toBeNull();
});

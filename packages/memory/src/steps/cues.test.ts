import { expect, test } from "vitest";
import { agentWith, drive } from "../testing/drive.ts";
import { calls, compacts, edits, fails, given, looks, type Move, runs, talks } from "../testing/given.ts";

async function triggers(moves: Move[], settings: object = {}) {
  const { reviews } = await drive(agentWith({ every: 8, ...settings }), given("Task.", ...moves));
  return reviews.map(({ step, trigger }) => `${step} ${trigger}`);
}

test.each([
  ["failure", fails("make", "error: no rule")],
  ["repeat", runs("cat file0")],
  ["user", talks("Which one?", "The second.")],
  ["compaction", compacts()],
  ["done", calls("submit", {}, "ok")],
  ["change", calls("cancel_reservation", { id: 1 }, "ok")],
  ["change", runs("git push origin main")],
  ["change", edits("app.py")],
])("a review comes on the cue %s", async (cue, move) => {
  expect(await triggers([...looks(2), move])).toEqual(["1 first", `4 ${cue}`]);
});

test("without a cue, one comes every M steps", async () => {
  expect(await triggers(looks(17))).toEqual(["1 first", "9 interval", "17 interval"]);
});

test("polling is no repeat, and neither a string of edits nor of failures is reviewed at every step", async () => {
  expect(await triggers(Array(5).fill(runs("sleep 5; tail log")))).toEqual(["1 first"]);
  expect(await triggers(["a", "b", "c"].map(edits))).toEqual(["1 first", "2 change"]);
  const debugging = [1, 2, 3, 4, 5, 6].map((n) => fails(`try ${n}`, "error: no"));
  expect(await triggers(debugging)).toEqual(["1 first", "2 failure", "3 failure", "5 failure"]);
});

test("the paper's schedule is the first step, then every N, whatever happens", async () => {
  const moves = Array(7).fill(fails("make", "error: no"));
  expect(await triggers(moves, { preset: "paper", every: 3 })).toEqual([
    "1 first",
    "4 interval",
    "7 interval",
  ]);
});

test("the off arm reviews nothing", async () => {
  expect(await triggers([fails("make", "error: no")], { arm: "off" })).toEqual([]);
});

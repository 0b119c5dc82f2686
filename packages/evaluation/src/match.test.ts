import { expect, test } from "vitest";
import { matchClaims } from "./match.ts";

const LOG = new Map(
  Object.entries({
    r1: ["a", "b"],
    r2: ["a"],
    r3: ["b"],
    r4: ["c"],
    call: ["c"],
    hello: ["a", "b", "d"],
    bye: ["d"],
  }),
);
const claim = (traces) => ({ runId: null, replyIds: [], callIds: [], texts: [], ...traces });
const NONE = { fault: "no run holds its replies" };

test.each([
  ["an id that a server used twice", { replyIds: ["r1", "r2"] }, { runId: "a" }],
  ["only such an id", { replyIds: ["r1"] }, { fault: "several runs hold the same replies" }],
  ["one known id among strangers", { replyIds: ["r4", "x", "y"] }, NONE],
  ["replaced reply ids and a tool call", { replyIds: ["x"], callIds: ["call"] }, { runId: "c" }],
  ["replaced reply ids and no tool call", { replyIds: ["x"], texts: ["hello", "bye"] }, { runId: "d" }],
  ["the same words and another tool call", { callIds: ["x"], texts: ["hello", "bye"] }, NONE],
  ["only the same opening", { texts: ["hello", "other"] }, NONE],
  ["nothing", {}, NONE],
  ["a run's id", { runId: "a" }, { runId: "a" }],
  ["an unknown run's id", { runId: "z" }, { fault: "there is no run z" }],
])("a trial with %s", (_, traces, match) => {
  expect(matchClaims([claim(traces)], new Set(["a"]), LOG)).toEqual([match]);
});

test("two trials never share a run", () => {
  const matches = matchClaims([claim({ replyIds: ["r2"] }), claim({ runId: "a" })], new Set(["a"]), LOG);
  expect(matches).toEqual(Array(2).fill({ fault: "another trial also claims a" }));
});

import { describe, expect, test, vi } from "vitest";
import { claudeSession, rollout } from "../../../../packages/transcripts/src/files/testing/branches.ts";
import { save } from "../../../../packages/transcripts/src/files/testing/reading.ts";
import { chat, jsonLines, trajectory } from "../../../../packages/transcripts/src/files/testing/samples.ts";
import { planImport } from "./plan.ts";
import { remainderOf } from "./remainder.ts";
import { tally } from "./report.ts";
import { survey } from "./survey.ts";
import { wavesOf } from "./waves.ts";

vi.spyOn(console, "error").mockImplementation(() => {});

/** What an import of the files into an empty log publishes, by run: its replies, and the reply that it branches off at. */
async function imported(...files) {
  const surveys = [];
  for (const [n, content] of files.entries()) {
    const source = { path: save(`file${n}`, content), name: `file${n}`, size: 0, found: false };
    surveys.push(await survey(source, false, () => {}));
  }
  const plan = await planImport(
    surveys.flatMap(({ outlines }) => [...outlines.values()]),
    null,
    {},
  );
  const runs = {};
  const replyAt = new Map();
  for (const placements of wavesOf(plan.placements)) {
    for (const one of surveys) {
      for await (const { type, runId, forkedFrom, stepId, text } of remainderOf(one, {
        ...plan,
        placements,
      })) {
        const origin = forkedFrom && {
          after: replyAt.get(forkedFrom.runId + forkedFrom.stepId),
          of: forkedFrom.runId,
        };
        runs[runId] ??= { said: [], ...origin };
        if (type !== "StepActed" || replyAt.has(runId + stepId)) continue;
        runs[runId].said.push(text);
        replyAt.set(runId + stepId, text);
      }
    }
  }
  const counted = Object.fromEntries(tally(plan).map(({ id, steps }) => [id, steps]));
  expect(counted).toEqual(
    Object.fromEntries(Object.entries(runs).map(([id, { said }]) => [id, said.length])),
  );
  return runs;
}

const [one, two, three, four] = ["1", "2", "3", "4"].map((n) => [`Do ${n}.`, `Did ${n}.`]);

describe("copied history counts once", () => {
  test("in a forked rollout, whichever file comes first", async () => {
    const files = [rollout(["A"], [one, two]), rollout(["B", "A"], [one, three])];
    const runs = { A: { said: ["Did 1.", "Did 2."] }, B: { said: ["Did 3."], of: "A", after: "Did 1." } };
    expect(await imported(...files)).toEqual(runs);
    expect(await imported(...files.toReversed())).toEqual(runs);
  });

  test("in a fork of a fork, which may branch off within the copy", async () => {
    const forks = [rollout(["C", "B", "A"], [one, two, four]), rollout(["D", "B", "A"], [one, three])];
    expect(await imported(...forks, rollout(["B", "A"], [one, two]), rollout(["A"], [one]))).toMatchObject({
      C: { said: ["Did 4."], of: "B", after: "Did 2." },
      D: { said: ["Did 3."], of: "A", after: "Did 1." },
    });
  });

  test("in a fork whose origin is not at hand, which keeps it", async () => {
    expect(await imported(rollout(["B", "A"], [one, two]))).toMatchObject({
      B: { said: ["Did 1.", "Did 2."] },
    });
  });

  test("in a forked Claude Code session, which does not name its origin", async () => {
    expect(await imported(claudeSession("B", [one, two, three]), claudeSession("A", [one, two]))).toEqual({
      A: { said: ["Did 1.", "Did 2."] },
      B: { said: ["Did 3."], of: "A", after: "Did 2." },
    });
  });

  test("in lists of messages whose tool calls have the same random ids", async () => {
    const list = JSON.stringify(chat).replaceAll(/"c(\d)"/g, '"call_k3J9x0QmZ7pLw2Vb$1"');
    const runs = Object.values(await imported(list, list.replace("Done.", "Stuck.")));
    expect(runs.map(({ said }) => said)).toEqual([["", "", "Done."], ["Stuck."]]);
  });

  test("but trials that only begin alike keep all their steps", async () => {
    const runs = await imported(rollout(["A"], [one, two]), rollout(["B"], [one, three]));
    expect(runs.B).toEqual({ said: ["Did 1.", "Did 3."] });
  });
});

describe("a rewound Claude Code session", () => {
  test("goes on along its last path, and each that it left is a fork", async () => {
    const runs = await imported(
      claudeSession("S", [one, two, three, [...four, "Did 2."], ["Do 5.", "Did 5.", "Did 1."]]),
    );
    const [, left] = Object.keys(runs);
    expect(Object.values(runs)).toEqual([
      { said: ["Did 1.", "Did 5."] },
      { said: ["Did 2.", "Did 4."], of: "S", after: "Did 1." },
      { said: ["Did 3."], of: left, after: "Did 2." },
    ]);
  });

  test("that went back to its first prompt is two runs", async () => {
    expect((await imported(claudeSession("S", [one, [...two, null]]))).S).toEqual({ said: ["Did 2."] });
  });
});

describe("two runs under one id", () => {
  const withLast = (...last) => jsonLines([...chat.slice(0, -2), ...last]);
  const [result, done] = chat.slice(-2);
  const other = { ...result, content: "other" };

  test.each([
    ["reply", withLast(result, done), withLast(result, { ...done, content: "Stuck." })],
    ["result", withLast(result), withLast(other)],
    ["result before the same reply", withLast(result, done), withLast(other, done)],
    ["step of the shorter", withLast(result, done), withLast(result, chat[2], chat[3], done)],
    ["ATIF step", JSON.stringify(trajectory()), JSON.stringify(trajectory()).replace("Done.", "Stuck.")],
  ])("that differ only in the last %s are two, however often they are given", async (_, first, second) => {
    expect(Object.keys(await imported(first, second, first, second))).toHaveLength(2);
  });

  test("are one if one has grown from the other", async () => {
    expect(
      Object.keys(await imported(withLast(), withLast(result), withLast(result, done), withLast(result))),
    ).toHaveLength(1);
  });
});

import { expect, test } from "vitest";
import { clientProblems } from "./clients.ts";

test.each([
  [{ unreadableCalls: 3 }, ["The gateway could not read 3 calls labelled team=a"]],
  [{ runs: 6, oneStepRuns: 5, label: "" }, ["5 of 6 recent runs with no label had only one step"]],
  [{ unreadableCalls: 1 }, []],
  [{ runs: 2, oneStepRuns: 2 }, []],
  [{ runs: 20, oneStepRuns: 11 }, []],
])("%j gives the warnings %j", (given, openings) => {
  const problems = clientProblems([
    { label: "team=a", unreadableCalls: 0, runs: 0, oneStepRuns: 0, ...given },
  ]);
  expect(problems.map(({ message }) => message)).toEqual(
    openings.map((text) => expect.stringContaining(text)),
  );
});

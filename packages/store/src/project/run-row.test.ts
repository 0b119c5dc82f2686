import { makeEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { foldRun, newRun } from "./run-row.ts";

const seen = { hasStep: () => false, hasAttempt: () => false };

test.each([
  [["team:a", "team:a"], "team:a"],
  [["team:a", "team:b", "team:a"], "contested"],
  [["fingerprint", "team:a"], "fingerprint"],
  [["team:a", null], "team:a"],
])("a run that is started by %j has the owner %s", (owners, expected) => {
  let run = newRun("r", 0, 1);
  for (const owner of owners)
    run =
      foldRun(run, makeEvent("RunStarted", { runId: "r", at: 1, task: "", origin: "api", owner }), seen)
        ?.run ?? run;
  expect(run.owner).toBe(expected);
});

import { makeEvent } from "@onbook/schemas";
import { expect, test } from "vitest";
import { emptyHistory } from "../history.ts";
import { wasBlind } from "./evidence.ts";
import { checkSteps } from "./steps.ts";

const empty = () => emptyHistory("embedded", { waitMs: 3000, ledgerMs: 1000, graceMs: 1000 });

test.each([
  { named: false, blindAt: 20_000, isExcused: true },
  { named: true, blindAt: 20_000, isExcused: false },
  { named: false, blindAt: 0, isExcused: false },
])("a retried step in two runs: %o", ({ named, blindAt, isExcused }) => {
  const observation = [{ speaker: "tool", text: "job1/2" }];
  const history = {
    ...empty(),
    calls: [0, 20_000].map((from) => ({ agent: "job1", step: 2, named, gateway: "up", from, to: from + 10 })),
    log: ["one", "two"].map((runId) => ({
      fate: "committed",
      event: makeEvent("StepObserved", { runId, at: 0, stepId: runId, observation }),
    })),
    withoutLedger: [{ gateway: "up", from: blindAt, to: blindAt + 10 }],
  };
  const findings = [...checkSteps(history)].map(({ kind, excuse }) => [kind, excuse !== undefined]);
  expect(findings).toEqual([["step doubled", isExcused]]);
});

test.each([
  { wasServing: false, sentAt: 5, isBlind: true },
  { wasServing: true, sentAt: 5, isBlind: false },
  { wasServing: false, sentAt: 50, isBlind: false },
])(
  "a call counts as without tables only if a kill during the start cut it off: %o",
  ({ isBlind, ...exit }) => {
    const history = { ...empty(), exits: [{ name: "up", sent: "SIGKILL", ...exit }] };
    expect(wasBlind(history, { gateway: "up", from: 0, to: 10 })).toBe(isBlind);
  },
);

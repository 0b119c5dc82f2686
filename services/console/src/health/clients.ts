import type { Problem, Readings } from "../shapes/index.ts";

/** One stray request, or a few questions that need no second step, is no pattern. */
const UNREADABLE_CALLS = 3;
const ONE_STEP_RUNS = 5;
const ONE_STEP_SHARE = 0.8;
/** A run has several labels, and each would repeat the warning. */
const MOST_NAMED = 3;

const named = (label: string): string => (label === "" ? "with no label" : `labelled ${label}`);

/** Agents whose calls go through and get no reminders, because the gateway cannot read or follow them. */
export function clientProblems(labels: Readings["labels"]): Problem[] {
  const unreadable = labels.filter(({ unreadableCalls }) => unreadableCalls >= UNREADABLE_CALLS);
  const unfollowed = labels.filter(
    ({ runs, oneStepRuns }) => oneStepRuns >= ONE_STEP_RUNS && oneStepRuns >= runs * ONE_STEP_SHARE,
  );
  return [
    ...unreadable.slice(0, MOST_NAMED).map(
      ({ label, unreadableCalls }): Problem => ({
        level: "warning",
        code: "unreadable-calls",
        message: `The gateway could not read ${unreadableCalls.toLocaleString("en-US")} calls ${named(label)} in the last 10 minutes. They went through, with nothing remembered.`,
        fix: "Check that the client and its upstream use one of the APIs in docs/clients.md, or report its steps by the HTTP API.",
      }),
    ),
    ...unfollowed.slice(0, MOST_NAMED).map(
      ({ label, runs, oneStepRuns }): Problem => ({
        level: "warning",
        code: "one-step-runs",
        message: `${oneStepRuns} of ${runs} recent runs ${named(label)} had only one step, and so no reminder.`,
        fix: "If these calls belong to one task, name it with the x-onbook-run header. If they are no agent's, send x-onbook-call: side.",
      }),
    ),
  ];
}

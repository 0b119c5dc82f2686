import type { History } from "../history.ts";
import { checkProposals, checkReplies } from "./checks.ts";
import { committed, type Finding, faultsDuring, stepsByRun } from "./evidence.ts";
import { checkConsumer, checkTables } from "./readers.ts";
import { checkReminders } from "./reminders.ts";
import { checkReviews } from "./reviews.ts";
import { checkCalls, checkServices } from "./service.ts";
import { checkSteps } from "./steps.ts";

export interface Judgement {
  violations: Finding[];
  excused: Finding[];
  /** What the checks had to work on. A count of zero is a violation, since its check could not have failed. */
  exercised: Record<string, number>;
}

const CHECKS = [
  checkSteps,
  checkReviews,
  checkProposals,
  checkReplies,
  checkConsumer,
  checkTables,
  checkReminders,
  checkCalls,
  checkServices,
];

/** A pure function of the history. */
export function check(history: History): Judgement {
  const findings = CHECKS.flatMap((one) => [...one(history)]);
  const exercised = exercisedIn(history);
  for (const [what, count] of Object.entries(exercised)) {
    if (count === 0) findings.push({ kind: "nothing to check", detail: `no ${what}` });
  }
  const [violations, excused] = [findings.filter((it) => !it.excuse), findings.filter((it) => it.excuse)];
  return { violations, excused, exercised };
}

function exercisedIn(history: History): Record<string, number> {
  const answered = history.calls.filter((call) => call.replyId);
  const reviews = committed(history, "ReviewCompleted");
  const reminders = answered.flatMap(
    (call) => call.upstream?.reminders.map(({ step }) => call.step - step) ?? [],
  );
  const stops = history.exits.filter(({ sent }) => sent === "SIGTERM");
  const verdicts = ["reminded", "silent", "suppressed", "skipped", "failed"].map((kind) => [
    `${kind} reviews`,
    reviews.filter(({ event }) => event.verdict === kind).length,
  ]);
  return {
    faults: history.faults.length,
    steps: [...stepsByRun(history).values()].flat().length,
    "imported steps": history.imported.length,
    "operators' commands": history.commands.length,
    ...Object.fromEntries(verdicts),
    proposals: committed(history, "ActionProposed").length,
    "replies from a redo": answered.filter((call) => call.received[0] === call.requests[1]?.replyMark).length,
    "aborted records": history.log.filter(({ fate }) => fate === "aborted").length,
    "reminders delivered": reminders.filter((age) => age === 0).length,
    "reminders put back": reminders.filter((age) => age > 0).length,
    "calls answered": answered.length,
    "calls answered in an outage": answered.filter(
      (call) => faultsDuring(history, call, /^(?:broker|postgres|registry)/).length > 0,
    ).length,
    "streams finished after SIGTERM": answered.filter(({ gateway, streamed, upstream }) =>
      stops.some(
        ({ name, sentAt: at }) =>
          name === gateway && streamed && at && upstream && upstream.from < at && at < upstream.to,
      ),
    ).length,
    "rows compared with a rebuild": history.rebuilt.rows,
  };
}

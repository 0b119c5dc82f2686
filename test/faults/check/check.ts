import type { History } from "../history.ts";
import { checkProposals, checkReplies } from "./checks.ts";
import { type Finding, without } from "./evidence.ts";
import { exercisedIn } from "./exercised.ts";
import { checkForgetting } from "./forgetting.ts";
import { checkLessons } from "./lessons.ts";
import { checkOrders, checkStops } from "./orders.ts";
import { checkConsumer, checkTables } from "./readers.ts";
import { checkReminders } from "./reminders.ts";
import { checkReviews } from "./reviews.ts";
import { checkCalls, checkServices } from "./service.ts";
import { checkSteps } from "./steps.ts";
import { checkTeams, contestedIn } from "./teams.ts";

export interface Judgement {
  violations: Finding[];
  excused: Finding[];
  /** What the checks had to work on. A count of zero is a violation, since its check could not have failed. */
  exercised: Record<string, number>;
}

const OF_ALL = [
  checkCalls,
  checkServices,
  checkOrders,
  checkStops,
  checkLessons,
  checkForgetting,
  checkTeams,
  checkConsumer,
];
/** These leave out forgotten runs, which are no longer recorded, and ids that two teams opened, which hold steps of both. */
const OF_WHOLE_RUNS = [checkSteps, checkReviews, checkProposals, checkReplies, checkReminders];

/** The findings one at a time, for a caller that needs only the first of some kind. */
export function* findingsIn(history: History): Generator<Finding> {
  for (const one of OF_ALL) yield* one(history);
  const forgotten = history.orders.flatMap(({ kind, subject }) => (kind === "forget" ? subject : []));
  const wholeRuns = without(history, new Set([...forgotten, ...contestedIn(history).keys()]));
  for (const one of OF_WHOLE_RUNS) yield* one(wholeRuns);
  yield* checkTables(without(history, new Set(forgotten)));
  for (const [what, count] of Object.entries(countsIn(history)))
    if (count === 0) yield { kind: "nothing to check", detail: `no ${what}` };
}

/** A pure function of the history. */
export function check(history: History): Judgement {
  const findings = [...findingsIn(history)];
  const [violations, excused] = [findings.filter((it) => !it.excuse), findings.filter((it) => it.excuse)];
  return { violations, excused, exercised: countsIn(history) };
}

function countsIn(history: History): Judgement["exercised"] {
  const counts = Object.fromEntries(exercisedIn(history).map(({ what, count }) => [what, count]));
  return { ...counts, "rows compared with a rebuild": history.rebuilt.rows };
}

import type { Check, Plan, View } from "../agent.ts";
import { changes } from "../calls/effect.ts";
import { claimsDone } from "../checks/done.ts";
import { writesIn } from "../checks/proposal.ts";
import type { Method } from "../method.ts";
import { callKey, commandsOf, isPolling } from "./commands.ts";
import { failureOf } from "./failure.ts";
import { attemptsOf, messagesOf, type Turn, turnsOf } from "./turn.ts";
import { lastStep } from "./window.ts";

const LOOKING_STEPS = 3;
const MOST_PASSED_CHECKS = 16;

function doing(turn: Turn): string {
  const commands = commandsOf(turn.after);
  return commands.every(isPolling) ? "" : callKey(commands);
}

const edits = (turn: Turn): boolean => commandsOf(turn.after).some(changes);

const fails = (turn: Turn): boolean => attemptsOf(turn).some(failureOf);

/** An agent that is debugging fails step after step. After the 1st, 2nd and 4th in a row, the interval takes over. */
function isNotableFailure(turn: Turn, earlier: Turn[]): boolean {
  return fails(turn) && [1, 2, 4].includes(earlier.length - earlier.findLastIndex((other) => !fails(other)));
}

function cueOf(method: Method, turn: Turn, earlier: Turn[], wasChecked: boolean): string | undefined {
  if (turn.step.compaction) return "compaction";
  if (messagesOf(turn).length > 0) return "user";
  if (isNotableFailure(turn, earlier)) return "failure";
  // The model has just looked at this action, and it did not fail. The next review reads what came of it.
  if (wasChecked) return undefined;
  if (turn.after && claimsDone(turn.after)) return "done";
  if (turn.after && writesIn(turn.after, [], method).length > 0) return "change";
  // Requirements matter most where an agent turns from looking to changing, not at every edit after that.
  if (edits(turn) && !earlier.slice(-LOOKING_STEPS).some(edits)) return "change";
  const action = doing(turn);
  return action !== "" && earlier.some((other) => doing(other) === action) ? "repeat" : undefined;
}

/** A view's `passedChecks` after one more check. */
export function withCheck(passed: number[] = [], step: number, { outcome, calls }: Check): number[] {
  return outcome === "silent" && calls.length > 0 ? [...passed, step].slice(-MOST_PASSED_CHECKS) : passed;
}

/** Whether the steps that have no verdict yet call for a review. */
export function plan(method: Method, view: View): Plan {
  if (method.arm === "off") return { skip: "the arm is off", reasonCode: "arm-off" };
  if (view.read === 0) return { trigger: "first" };
  if (method.trigger === "cue") {
    const turns = turnsOf(view.steps, view.covered + 2 - method.window);
    for (const [index, turn] of turns.entries()) {
      if (turn.step.number <= view.covered) continue;
      const earlier = turns.slice(Math.max(0, index + 1 - method.window), index);
      const cue = cueOf(method, turn, earlier, view.passedChecks?.includes(turn.step.number - 1) ?? false);
      if (cue) return { trigger: cue };
    }
  }
  if (lastStep(view) - view.read >= method.every) return { trigger: "interval" };
  return { skip: method.trigger === "cue" ? "no cue" : "between intervals", reasonCode: "no-cue" };
}

import type { Plan, View } from "../agent.ts";
import type { Method } from "../method.ts";
import { changes, commandsOf, commits, isPolling, spelled } from "./commands.ts";
import { failureOf } from "./failure.ts";
import { attemptsOf, messagesOf, type Turn, turnsOf } from "./turn.ts";
import { lastStep } from "./window.ts";

const LOOKING_STEPS = 3;
const DONE_MARK = /task_complete(?:>|"\s*:\s*)true|COMPLETE_TASK_AND_SUBMIT/;
const DONE_WORDS = /\b(?:task|work|implementation|fix) (?:is|has been) (?:now )?(?:complete|done|finished)/i;
const DONE_TOOL = /^(?:finish|submit|done|final_answer|mark_task_complete|attempt_completion)$/i;

function claimsDone({ after }: Turn): boolean {
  if (!after) return false;
  return (
    DONE_MARK.test(after.text) ||
    DONE_WORDS.test(after.text) ||
    after.toolCalls.some((call) => DONE_TOOL.test(call.name) || DONE_MARK.test(call.arguments))
  );
}

function doing(turn: Turn): string {
  const commands = commandsOf(turn.after);
  return commands.every(isPolling) ? "" : commands.map(spelled).join("\n");
}

const edits = (turn: Turn): boolean => commandsOf(turn.after).some(changes);

const fails = (turn: Turn): boolean => attemptsOf(turn).some(failureOf);

/** An agent that is debugging fails step after step. After the 1st, 2nd and 4th in a row, the interval takes over. */
function isNotableFailure(turn: Turn, earlier: Turn[]): boolean {
  return fails(turn) && [1, 2, 4].includes(earlier.length - earlier.findLastIndex((other) => !fails(other)));
}

function cueOf(turn: Turn, earlier: Turn[]): string | undefined {
  if (turn.step.compaction) return "compaction";
  if (messagesOf(turn).length > 0) return "user";
  if (isNotableFailure(turn, earlier)) return "failure";
  if (claimsDone(turn)) return "done";
  if (commandsOf(turn.after).some(commits)) return "change";
  // Requirements matter most where an agent turns from looking to changing, not at every edit after that.
  if (edits(turn) && !earlier.slice(-LOOKING_STEPS).some(edits)) return "change";
  const action = doing(turn);
  return action !== "" && earlier.some((other) => doing(other) === action) ? "repeat" : undefined;
}

/** Whether the steps that have no verdict yet call for a review. */
export function plan(method: Method, view: View): Plan {
  if (method.arm === "off") return { skip: "the arm is off", reasonCode: "arm-off" };
  if (view.read === 0) return { trigger: "first" };
  if (method.trigger === "cue") {
    const turns = turnsOf(view.steps, view.covered + 2 - method.window);
    for (const [index, turn] of turns.entries()) {
      if (turn.step.number <= view.covered) continue;
      const cue = cueOf(turn, turns.slice(Math.max(0, index + 1 - method.window), index));
      if (cue) return { trigger: cue };
    }
  }
  if (lastStep(view) - view.read >= method.every) return { trigger: "interval" };
  return { skip: method.trigger === "cue" ? "no cue" : "between intervals", reasonCode: "no-cue" };
}

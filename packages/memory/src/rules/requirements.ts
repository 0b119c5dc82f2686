import { oneLine } from "@onbook/service";

const MOST = 12;
const BINDING =
  /\b(?:must|never|always|do not|don't|should|shall|ensure|make sure|required?|only|exactly|at (?:least|most)|no more than|needs? to)\b/i;
/** Terminal harnesses put their own instructions around the task. */
const TASK_OPENING = /^Task Description:|<pr_description>/m;
const TASK_CLOSING = /^Current terminal state:|<\/pr_description>/m;

/** The sentences of a message that say what must or must not be done. */
export function requirementsIn(message: string): string[] {
  const task = message.split(TASK_OPENING).at(-1)?.split(TASK_CLOSING)[0] ?? "";
  const prose = task.split("```").filter((_, index) => index % 2 === 0);
  const sentences = prose
    .flatMap((piece) => piece.split(/\n|(?<=[.!?]) (?=[A-Z])/))
    .filter((sentence) => BINDING.test(sentence) && !sentence.endsWith("?"))
    .map((sentence) => oneLine(sentence, 300).replace(/^(?:[-*]|\d+[.)]) /, ""));
  return [...new Set(sentences)].slice(0, MOST);
}

// Which lessons a review or a check is shown. The source finds those that bear on a step; this keeps them few, and
// keeps one lesson from being said again and again.
import type { View } from "../agent.ts";
import type { Method } from "../method.ts";
import type { Action } from "../run.ts";
import { lastStep } from "../steps/window.ts";
import type { FoundLesson, LessonQuery, LessonSource, LessonUse } from "./source.ts";

/** ReasoningBank (arXiv 2509.25140) found that a few retrieved items beat many. */
const MOST_SHOWN = 3;
/** A lesson that was said rests for this many steps, and one that was shown is no cue for as long. */
const RESTING_STEPS = 16;
/** How often reminders give one lesson between two compactions. Words match at step after step, so once is enough. */
const MOST_SAID = { failure: 3, call: 3, words: 1 };
/** A review that covers a long batch looks for lessons in this many of its steps. */
const LATEST_STEPS = 8;
/** A run remembers this many of its uses of lessons. */
export const MOST_LESSON_USES = 256;

export interface ChosenLesson extends FoundLesson {
  /** The latest step on which it bears. */
  step: number;
}

function queryOf(method: Method, { run, steps }: View): LessonQuery {
  const { lessonsAsOf } = method;
  return { run, steps, asOf: lessonsAsOf === "step" ? (steps.at(-1)?.observedAt ?? 0) : lessonsAsOf };
}

/** A compaction may have taken what was said before it out of the agent's history. */
function usesOf({ steps, lessonUses = [] }: View, id: string): LessonUse[] {
  const uses = lessonUses.filter((use) => use.id === id);
  const compacted = uses.length > 0 ? (steps.findLast((step) => step.compaction)?.number ?? 0) : 0;
  return uses.filter(({ step }) => step >= compacted);
}

const isRecent = (view: View, { step }: LessonUse): boolean => step > lastStep(view) - RESTING_STEPS;

export function wasJustSaid(view: View, id: string): boolean {
  return usesOf(view, id).some((use) => use.said && isRecent(view, use));
}

function isSpent(view: View, { id, by }: FoundLesson): boolean {
  return wasJustSaid(view, id) || usesOf(view, id).filter(({ said }) => said).length >= MOST_SAID[by];
}

const rankOf = ({ by, firm }: FoundLesson): number => (by !== "words" ? 0 : firm ? 1 : 2);

/** The lessons that bear on the steps after `after`, newest step first, and those found by words last. */
export function lessonsForReview(
  source: LessonSource | undefined,
  method: Method,
  view: View,
  after: number = view.read,
): ChosenLesson[] {
  // The advisor arm has the window and nothing else.
  if (!source || method.lessons === "off" || method.arm === "off" || method.arm === "advisor") return [];
  const query = queryOf(method, view);
  const chosen = new Map<string, ChosenLesson>();
  const oldest = Math.max(0, view.steps.length - Math.min(LATEST_STEPS, lastStep(view) - after));
  for (let index = view.steps.length - 1; index >= oldest; index -= 1) {
    const step = view.steps[index]?.number ?? 0;
    for (const found of source.forStep(query, index))
      if (!chosen.has(found.id) && !isSpent(view, found)) chosen.set(found.id, { ...found, step });
  }
  return [...chosen.values()].sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_SHOWN);
}

/**
 * Whether a step without a verdict has a lesson that the memory agent has not just seen. Among many drawn lessons, the
 * words of some match at nearly every step, so those wait for the next review.
 */
export function hasLessonCue(source: LessonSource | undefined, method: Method, view: View): boolean {
  return lessonsForReview(source, method, view, view.covered).some(
    ({ id, firm, by, source: origin }) =>
      firm &&
      (by !== "words" || origin === "written") &&
      !usesOf(view, id).some((use) => isRecent(view, use)),
  );
}

export interface LessonsOfAction {
  shown: ChosenLesson[];
  /** Whether any lesson's `when` matches, so that a gateway would propose the action. */
  matched: boolean;
}

/** An operator's lesson is shown at every call that it matches. A warning from other runs is weighed once. */
export function lessonsForAction(
  source: LessonSource | undefined,
  method: Method,
  view: View,
  action: Action,
): LessonsOfAction {
  if (!source || method.lessons === "off") return { shown: [], matched: false };
  const found = source.forAction(queryOf(method, view), action);
  const isDue = ({ id, by, firm, source: origin }: FoundLesson): boolean =>
    by === "words" || origin === "written" || (firm && usesOf(view, id).length === 0);
  const shown = found
    .filter(isDue)
    .sort((a, b) => Number(b.enforce) - Number(a.enforce) || rankOf(a) - rankOf(b))
    .slice(0, MOST_SHOWN)
    .map((lesson) => ({ ...lesson, step: lastStep(view) }));
  return { shown, matched: found.some(({ by }) => by === "call") };
}

/** A run's uses of lessons after one more review or check. `said` are the ids that what reached the agent cites. */
export function withLessonUses(
  uses: LessonUse[] = [],
  step: number,
  seen: string[],
  said: string[],
): LessonUse[] {
  if (seen.length === 0) return uses;
  return [...uses, ...seen.map((id) => ({ id, step, said: said.includes(id) }))].slice(-MOST_LESSON_USES);
}

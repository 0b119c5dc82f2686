// What the memory agent needs of its team's lessons. `@onbook/lessons` provides it.
import type { Action, RunInfo, Step } from "../run.ts";

/** A lesson as a prompt shows it. */
export interface ShownLesson {
  id: string;
  content: string;
  source: "written" | "learned" | "drawn";
}

/** A lesson that was found for a step or a call. */
export interface FoundLesson extends ShownLesson {
  enforce: boolean;
  /** What found it: a failure's signature, its `when`, or the words of its text. */
  by: "failure" | "call" | "words";
  /** False for a loose match of words, and for a warning that the run's own steps speak against. */
  firm: boolean;
}

/** Whose lessons are looked for, and as of when. */
export interface LessonQuery {
  run: RunInfo;
  /** Consecutive steps, oldest first. */
  steps: Step[];
  /** For a replay: the time at which a lesson must have been active, or "now" for today's that do not rest on this run. */
  asOf?: number | "now";
}

/** Both give the best first, and are pure but for the lessons themselves. */
export interface LessonSource {
  /** The lessons that bear on the step at this index of `steps`: on the action before it, and on what came of that. */
  forStep(query: LessonQuery, index: number): FoundLesson[];
  /** The lessons that bear on an action which follows the last of `steps`. */
  forAction(query: LessonQuery, action: Action): FoundLesson[];
}

/** That a review or a check was shown a lesson, and whether the agent was then told of it. */
export interface LessonUse {
  id: string;
  step: number;
  said: boolean;
}

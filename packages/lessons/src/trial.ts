import { commandsOf, type RunInfo, type Step, spelled } from "@onbook/memory";
import { oneLine } from "@onbook/service";
import type { Lesson } from "./lesson.ts";
import { LessonIndex } from "./select/index.ts";

/** As many steps as a coach holds of a run. */
const WINDOW = 200;
const LONGEST_CALL = 200;

/** A step at which a lesson would have spoken, and the call that it was about. */
export interface Place {
  step: number;
  call: string;
}

/**
 * Tries a lesson, whatever its state, on past runs, through the index by which a coach chooses lessons. Whether a run is
 * in its scope is the caller's to decide.
 */
export class LessonTrial {
  readonly #index: LessonIndex;

  constructor(lesson: Lesson) {
    const anyRun = { team: null, owner: null, labels: {}, agentKind: null };
    const activePeriods = [{ from: 0, until: null }];
    this.#index = new LessonIndex([{ ...lesson, ...anyRun, state: "active", activePeriods }]);
  }

  /** Gives a function that takes the run's steps in order, and says of each whether the lesson would have spoken there. */
  follow({ id, task }: Pick<RunInfo, "id" | "task">): (step: Step) => Place | null {
    const run = { id, task, policy: null, labels: {} };
    const steps: Step[] = [];
    return (step) => {
      if (steps.push(step) > WINDOW) steps.shift();
      const query = { run, steps };
      // A lesson for a call also bears on the step after that call, which would count it twice.
      const [afterward] = this.#index
        .forStep(query, steps.length - 1)
        .filter(({ by, firm }) => firm && by !== "call");
      const [before] = step.action
        ? this.#index.forAction(query, step.action).filter(({ by, firm }) => firm && by === "call")
        : [];
      if (!before && !afterward) return null;
      const calls = commandsOf((before ? step : steps.at(-2))?.action ?? null).map(spelled);
      return { step: step.number, call: oneLine(calls.join("; "), LONGEST_CALL) };
    };
  }
}

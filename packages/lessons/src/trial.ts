import { type Action, commandsOf, type RunInfo, type Step, spelled } from "@onbook/memory";
import { oneLine, replacer } from "@onbook/service";
import type { Lesson } from "./lesson.ts";
import { LessonIndex } from "./select/index.ts";
import { factsOf } from "./select/step-facts.ts";

/** As many steps as a coach holds of a run. */
const WINDOW = 200;
const LONGEST_CALL = 200;
/** A long call is quoted from this many characters before the lesson's pattern matches. */
const LEAD = 30;

/** Where a lesson would have spoken in one run. */
export interface RunTrial {
  times: number;
  /** The first of them, with the call that it was about. That is empty for the task. */
  first: { step: number; call: string } | null;
  /** The times that were before a call whose result is known, and those of the calls that failed. */
  calls: number;
  failedCalls: number;
}

/**
 * Tries a lesson, whatever its state, on past runs, through the index by which a coach chooses lessons. Whether a run is
 * in its scope is the caller's to decide.
 */
export class LessonTrial {
  readonly #index: LessonIndex;
  readonly #markMatches: (text: string) => string;

  constructor(lesson: Lesson) {
    const anyRun = { team: null, owner: null, labels: {}, agentKind: null };
    const activePeriods = [{ from: 0, until: null }];
    this.#index = new LessonIndex([{ ...lesson, ...anyRun, state: "active", activePeriods }]);
    this.#markMatches = replacer(lesson.when.arguments ?? "^", "\0");
  }

  /** Takes one run's steps, in order. */
  async on({ id, task }: Pick<RunInfo, "id" | "task">, steps: AsyncIterable<Step>): Promise<RunTrial> {
    const query = { run: { id, task, policy: null, labels: {} }, steps: [] as Step[] };
    const found: RunTrial = { times: 0, first: null, calls: 0, failedCalls: 0 };
    const speak = (step: Step, about: Action | null): void => {
      found.times++;
      found.first ??= { step: step.number, call: this.#quoted(about) };
    };
    let wasWarned = false;
    for await (const step of steps) {
      if (query.steps.push(step) > WINDOW) query.steps.shift();
      const latest = query.steps.length - 1;
      // A lesson that spoke before a call also bears on that call's result, which would count it twice.
      if (wasWarned) {
        found.calls++;
        if (factsOf(query.run, query.steps, latest).signatures().length > 0) found.failedCalls++;
      } else if (this.#index.forStep(query, latest).some(({ by, firm }) => firm && by !== "call"))
        speak(step, query.steps.at(-2)?.action ?? null);
      const before = step.action ? this.#index.forAction(query, step.action) : [];
      wasWarned = before.some(({ by, firm }) => firm && by === "call");
      if (wasWarned) speak(step, step.action);
    }
    return found;
  }

  #quoted(action: Action | null): string {
    const text = commandsOf(action).map(spelled).join("; ");
    const start = this.#markMatches(text).indexOf("\0") - LEAD;
    return oneLine(start > LEAD ? `…${text.slice(start).toWellFormed()}` : text, LONGEST_CALL);
  }
}

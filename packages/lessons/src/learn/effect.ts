import type { Action, Outcome } from "@onbook/memory";
import type { Lesson } from "../lesson.ts";
import { callsIn, compileWhen, watchesCalls } from "../when/when.ts";
import { bearsOnFailure, warnsOf } from "./bears.ts";
import { troubleOf } from "./facts.ts";
import { read, returnsTo } from "./machine.ts";
import { WINDOW } from "./notes.ts";
import { follows } from "./remedies.ts";

/** What a run did around the call that carried a lesson to it. */
export interface Aftermath {
  /** What the agent had just observed. */
  before: readonly Outcome[];
  /** The action of that call and of the next few, as far as their results are known. */
  after: readonly { action: Action; outcomes: readonly Outcome[] }[];
  ended: boolean;
}

/** Null stands for what cannot be known, or not yet. */
export interface Effect {
  followed: boolean | null;
  /** For a lesson that was followed: whether that went well, or failed again. */
  worked: boolean | null;
  /** Whether further steps can change nothing. */
  isFinal: boolean;
}

/** Whether the agent did as the lesson said, and what came of it. */
export function effectOf(lesson: Lesson, { before, after: all, ended }: Aftermath): Effect {
  const after = all.slice(0, WINDOW);
  const isFinal = ended || after.length === WINDOW;
  const { when, remedy } = lesson;
  const readings = after.flatMap(({ outcomes }) => outcomes).map(read);
  const failsAgain = (from: number): boolean =>
    readings.slice(from).some(({ setbacks }) => setbacks.some(({ id }) => id === when.failure));
  const [first] = after;
  if (!first) return { followed: null, worked: null, isFinal };

  const remedied =
    remedy === null ? -1 : readings.findIndex(({ outcome }) => follows(remedy, outcome.commands));
  // A warning that comes after its failure is a remedy.
  const isWarning = watchesCalls(when) && !before.some((outcome) => bearsOnFailure(lesson, outcome));
  if (isWarning && makesCall(lesson, first)) return { followed: false, worked: null, isFinal: true };
  if (remedied >= 0)
    return {
      followed: true,
      worked: readings[remedied]?.setbacks.length === 0 && !failsAgain(remedied),
      isFinal,
    };
  if (isWarning)
    return {
      followed: true,
      worked: first.outcomes.every(({ failure }) => !failure) && !failsAgain(0),
      isFinal,
    };
  if (remedy !== null) return { followed: isFinal ? false : null, worked: null, isFinal };

  // A learned lesson with no remedy says to do without. Of another, only its reader knows what following it would be.
  const troubles = before
    .map(read)
    .flatMap(({ outcome, setbacks }) => setbacks.map((setback) => troubleOf(setback, outcome)));
  const missing = troubles.find(({ signature }) => signature === when.failure)?.blamed;
  if (lesson.source !== "learned" || !missing) return { followed: null, worked: null, isFinal: true };
  const followed = !readings.some((reading) => returnsTo(missing, reading));
  return { followed, worked: followed ? !failsAgain(0) : null, isFinal };
}

function makesCall(lesson: Lesson, { action, outcomes }: Aftermath["after"][number]): boolean {
  if (lesson.source !== "learned") return callsIn(action).some(compileWhen(lesson.when));
  return outcomes.some(({ commands }) => commands.some((command) => warnsOf(lesson, command, [])));
}

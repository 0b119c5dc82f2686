import type { Command, Outcome } from "@onbook/memory";
import type { Lesson } from "../lesson.ts";
import { read } from "./machine.ts";
import { follows } from "./remedies.ts";
import { keyOf, usesOf } from "./uses.ts";
import { whenUsing } from "./when.ts";
import { adviceIn, advisesFirstStep } from "./wording.ts";

type Applied = Pick<Lesson, "source" | "when" | "remedy" | "content">;

const joined = ({ tool, arguments: args }: Pick<Lesson["when"], "tool" | "arguments">): string =>
  `${tool}\n${args}`;

/** Equal for learned warnings of the same thing. Null for any other lesson. */
function keyOfWarning({ source, when }: Applied): string | null {
  return source === "learned" && when.tool !== null ? joined(when) : null;
}

/** A learned warning with no advice has nothing to add once the call has failed. */
export function speaksAfterFailure(lesson: Applied): boolean {
  return keyOfWarning(lesson) === null || adviceIn(lesson) !== null;
}

/** Whether the lesson is about the way in which this call failed. */
export function bearsOnFailure(lesson: Applied, outcome: Outcome): boolean {
  return speaksAfterFailure(lesson) && read(outcome).setbacks.some(({ id }) => id === lesson.when.failure);
}

/**
 * Whether a lesson whose `when` matches the call should speak before it. A learned warning does not if the call allows
 * for the failure or has the remedy, or if the run's earlier outcomes show that it works on this machine.
 */
export function warnsOf(lesson: Applied, command: Command, history: readonly Outcome[]): boolean {
  const wanted = keyOfWarning(lesson);
  if (wanted === null) return true;
  const use = usesOf([command]).find((one) => joined(whenUsing(one)) === wanted);
  if (!use || use.guarded) return false;
  const { remedy, content } = lesson;
  const done = [command, ...(advisesFirstStep(content) ? history.flatMap(({ commands }) => commands) : [])];
  if (remedy !== null && follows(remedy, done)) return false;
  const key = keyOf(use).toLowerCase();
  const name = use.name.split(" ", 1)[0] ?? "";
  return !history.some(
    (outcome) =>
      outcome.commands.some(
        ({ tool, text }) => tool === name || text.toLowerCase().includes(name.toLowerCase()),
      ) && read(outcome).working.some((shown) => shown.toLowerCase() === key),
  );
}

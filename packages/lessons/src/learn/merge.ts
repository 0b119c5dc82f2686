import type { LessonEvent } from "@onbook/schemas";
import { lessonEvent } from "../events.ts";
import type { Lesson } from "../lesson.ts";
import { adviceIn } from "./wording.ts";

type Said = Pick<Lesson, "when" | "remedy" | "content">;

export const isStanding = ({ source, state }: Lesson): boolean => source === "learned" && state !== "retired";

/** Whether both warn of the same call, or both are only for after the same failure. */
export function hasSameCue({ when: a }: Pick<Said, "when">, { when: b }: Pick<Said, "when">): boolean {
  return a.tool === b.tool && a.arguments === b.arguments && (a.tool !== null || a.failure === b.failure);
}

/** A warning that gives advice also speaks after its failure, so that failure needs no lesson of its own. */
export function covers(warning: Said, { when }: Pick<Said, "when">): boolean {
  const isRemedy = when.tool === null && when.failure === warning.when.failure;
  return isRemedy && warning.when.tool !== null && adviceIn(warning) !== null;
}

/** The events that merge near-duplicates into a learned lesson. An approved one stays until its successor is approved too. */
export function mergesInto(successor: Lesson, lessons: Iterable<Lesson>, at: number): LessonEvent[] {
  if (!isStanding(successor)) return [];
  const { id, team, owner, agentKind, state, proposedAt } = successor;
  return (
    [...lessons]
      .filter(
        (other) => isStanding(other) && other.id !== id && (state === "active" || other.state === state),
      )
      .filter((other) => other.team === team && other.owner === owner && other.agentKind === agentKind)
      // An operator may want both, and has then approved the merged one again.
      .filter(({ revivedAt }) => (revivedAt ?? 0) <= proposedAt)
      .filter(
        (other) =>
          covers(successor, other) || (hasSameCue(successor, other) && other.proposedAt < proposedAt),
      )
      .map((other) =>
        lessonEvent("LessonRetired", { lessonId: other.id, at, reason: "merged", mergedInto: id }),
      )
  );
}

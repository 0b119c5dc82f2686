import { CONTESTED, teamOfOwner } from "@onbook/service";
import type { Lesson } from "./lesson.ts";

/** The team of a run's `owner`. The default knows nothing of plain tokens that a team has listed since. */
export type TeamOf = (owner: string | null) => string | null;

/** What decides whether a lesson reaches a run. */
export interface RunScope {
  /** As in `RunStarted`. */
  owner: string | null;
  labels: Readonly<Record<string, string>>;
  /** Null if it is not known, and then only lessons for any kind reach the run. */
  agentKind: string | null;
}

/** Whose the lessons are that runs with this `owner` teach. Null for a contested run, which teaches nobody. */
export function ownershipOf(owner: string | null): Pick<Lesson, "team" | "owner"> | null {
  if (owner === CONTESTED) return null;
  const team = teamOfOwner(owner);
  return { team, owner: team === null ? owner : null };
}

/** Whether the lesson is for runs with this `owner`. This is the one rule that keeps a lesson within its team. */
export function belongsTo(
  lesson: Pick<Lesson, "team" | "owner">,
  owner: string | null,
  teamOf: TeamOf = teamOfOwner,
): boolean {
  if (owner === CONTESTED) return false;
  if (lesson.owner === null) return lesson.team === teamOf(owner);
  return lesson.owner === owner || (teamOf(owner) !== null && teamOf(lesson.owner) === teamOf(owner));
}

/** Whether the run is within the lesson's team, labels and kind of agent. The lesson's state is the caller's to check. */
export function reaches(
  lesson: Pick<Lesson, "team" | "owner" | "labels" | "agentKind">,
  run: RunScope,
  teamOf: TeamOf = teamOfOwner,
): boolean {
  return (
    belongsTo(lesson, run.owner, teamOf) &&
    (lesson.agentKind === null || lesson.agentKind === run.agentKind) &&
    Object.entries(lesson.labels).every(([key, value]) => run.labels[key] === value)
  );
}

// Decides which of a model's texts become lessons.
import type { LessonEvent, LessonEvidence } from "@onbook/schemas";
import { lessonEvent, lessonIdOf } from "../events.ts";
import { boundedEvidence } from "../evidence.ts";
import type { Lesson } from "../lesson.ts";
import { ownershipOf, reaches } from "../scope.ts";
import { nearDuplicateOf } from "./duplicates.ts";

/** For each team, the most drawn lessons that may wait for approval, and that may be active. */
const MOST_DRAWN = { proposed: 200, active: 1000 };

/** The runs that a model looked at, which have one owner and one kind of agent. */
export interface LessonOrigin {
  owner: string | null;
  agentKind: string;
  /** The scope of its lessons. */
  labels: Record<string, string>;
  /** Whether its lessons need no approval. */
  active: boolean;
  evidence: LessonEvidence[];
}

export interface Admission {
  events: LessonEvent[];
  /** Why each other text was left out. They quote none of it. */
  refusals: string[];
}

/** Whether this owner has so many drawn lessons that no more are drawn until an operator has dealt with some. */
export function isCrowded(lessons: Iterable<Lesson>, owner: string | null): boolean {
  const holder = ownershipOf(owner);
  const counts = { proposed: 0, active: 0, retired: 0 };
  for (const lesson of lessons)
    if (lesson.source === "drawn" && lesson.team === holder?.team && lesson.owner === holder.owner)
      counts[lesson.state] += 1;
  return counts.proposed >= MOST_DRAWN.proposed || counts.active >= MOST_DRAWN.active;
}

/** Evidence is bounded. The runs that a text was written from must stay in it, so that forgetting one erases the text. */
function hasRoomFor({ evidence }: Lesson, more: LessonEvidence[]): boolean {
  const kept = boundedEvidence([...evidence, ...more]);
  return evidence.every(({ runId }) => kept.some((step) => step.runId === runId));
}

/** The events for texts that passed `screen`. One that repeats a lesson of its scope adds evidence to that, or is left out. */
export function admit(
  texts: string[],
  origin: LessonOrigin,
  lessons: Iterable<Lesson>,
  at: number,
): Admission {
  const admission: Admission = { events: [], refusals: [] };
  const holder = ownershipOf(origin.owner);
  if (!holder || texts.length === 0) return admission;
  const { agentKind, labels, evidence, active } = origin;
  // A lesson of wider ownership must not name this owner's runs as evidence.
  const known = [...lessons].filter(
    (lesson) =>
      !lesson.erased &&
      reaches(lesson, origin) &&
      (lesson.source !== "drawn" || lesson.owner === holder.owner),
  );
  const admitted: { content: string }[] = [];

  for (const content of texts) {
    const twin = nearDuplicateOf(content, known);
    const lapsed = twin?.retirement?.reason === "stale" && twin.source === "drawn";
    if (nearDuplicateOf(content, admitted))
      admission.refusals.push("it repeats the other lesson of its reply");
    else if (twin && !lapsed && (twin.source !== "drawn" || twin.state === "retired"))
      admission.refusals.push(`it repeats ${twin.id}, which is ${twin.state}`);
    else if (twin && !lapsed && !hasRoomFor(twin, evidence))
      admission.refusals.push(`it repeats ${twin.id}, which has evidence enough`);
    else if (twin && !lapsed)
      admission.events.push(lessonEvent("LessonEvidenceAdded", { lessonId: twin.id, at, evidence }));
    else {
      const lessonId = twin?.id ?? lessonIdOf("drawn", JSON.stringify([holder, agentKind, labels]), content);
      const lesson = { ...holder, content, source: "drawn" as const, agentKind, labels };
      admission.events.push(lessonEvent("LessonProposed", { ...lesson, lessonId, at, evidence, active }));
    }
    admitted.push({ content });
  }
  return admission;
}

import { type Drafts, type EventOf, type LessonEvent, makeEvent } from "@onbook/schemas";
import { hashOf } from "@onbook/service";

/** The longest text of a lesson, in characters. */
export const MAX_LESSON_LENGTH = 600;

/** The id of the lesson that these parts identify. They must include its team and owner, so that no two teams share one. */
export function lessonIdOf(...parts: string[]): string {
  return `L${hashOf(...parts).slice(0, 10)}`;
}

/** Tells a lesson's id from an entry's, such as `k1`, among the citations of a reminder. */
export function isLessonId(id: string): boolean {
  return /^L[0-9a-f]{10}$/.test(id);
}

/** An event of a lesson, keyed by the lesson's id, with the defaults of its schema filled in. */
export function lessonEvent<T extends LessonEvent["type"]>(
  type: T,
  draft: Omit<Drafts[T], "runId">,
): EventOf<T> {
  return makeEvent(type, { ...draft, runId: draft.lessonId } as Drafts[T]);
}

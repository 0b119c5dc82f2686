import type { LessonEvent, OnbookEvent } from "./types.ts";

/** Just under Kafka's default `message.max.bytes`, so that an unconfigured broker takes every event. */
export const MAX_RECORD_BYTES = 1_000_000;
/** Ids are index keys in Postgres, where a key holds about 2,700 bytes. */
export const MAX_ID_LENGTH = 200;

const LAST_INSTANT = Date.UTC(9999, 11, 31);
const ID_FIELD = /Id$|^generation$|^taskKey$|^label$|^consumer$|^topic$|Hash$/;

export function isUsableId(id: string): boolean {
  return id.length > 0 && id.length <= MAX_ID_LENGTH && !/\p{Cc}/u.test(id);
}

/**
 * Why an event that fits its schema still cannot be used, or null.
 * Writers and readers share this one rule, so that all consumers refuse the same records.
 */
export function flawIn(event: OnbookEvent): string | null {
  if (!(event.at >= 0 && event.at <= LAST_INSTANT)) return `${event.type}.at is not a time in milliseconds`;
  for (const field in event) {
    const value: unknown = event[field as keyof OnbookEvent];
    if (typeof value === "string" && !isUsableId(value) && ID_FIELD.test(field)) {
      return `${event.type}.${field} must be 1 to ${MAX_ID_LENGTH} characters, with no control character`;
    }
    if (typeof value === "number" && !Number.isFinite(value)) return `${event.type}.${field} is not finite`;
  }
  return "lessonId" in event ? flawInLessonEvent(event) : null;
}

function flawInLessonEvent(event: LessonEvent): string | null {
  if (event.lessonId !== event.runId) return `${event.type}.runId must be its lessonId`;
  const evidence = "evidence" in event ? event.evidence : [];
  return evidence.every(({ runId, at }) => isUsableId(runId) && at >= 0 && at <= LAST_INSTANT)
    ? null
    : `${event.type}.evidence must name runs by their ids, with times in milliseconds`;
}

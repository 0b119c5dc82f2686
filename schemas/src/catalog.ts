import avro from "avsc";
import definitions from "./generated/definitions.json" with { type: "json" };
import type { Drafts } from "./generated/drafts.ts";
import type { EventOf, EventType, LessonEvent, OnbookEvent, Topic } from "./types.ts";

/** The generation that feeds agents. */
export const LIVE = "live";
/** The key of events that concern the whole fleet. It names no run. */
export const FLEET = "onbook:fleet";

export interface Definition {
  type: EventType;
  topic: Topic;
  /** The self-contained Avro schema, as it is registered. */
  schema: object;
  avro: avro.Type;
}

export const DEFINITIONS: readonly Definition[] = Object.entries(definitions).map(
  ([type, { topic, schema }]) => ({
    type: type as EventType,
    topic: topic as Topic,
    schema,
    avro: parseSchema(schema),
  }),
);

export const TOPICS: readonly Topic[] = [...new Set(DEFINITIONS.map(({ topic }) => topic))];

/** The one topic that is keyed by lesson and not by run. It never expires. */
export const LESSONS_TOPIC = "memory.lessons";
export const RUN_TOPICS: readonly Topic[] = TOPICS.filter((topic) => topic !== LESSONS_TOPIC);

export function isLessonEvent(event: OnbookEvent): event is LessonEvent {
  return "lessonId" in event;
}

const byType = new Map<string, Definition>(DEFINITIONS.map((definition) => [definition.type, definition]));

export function parseSchema(schema: object): avro.Type {
  return avro.Type.forSchema(schema as avro.Schema, { omitRecordMethods: true });
}

export function definitionOf(type: EventType): Definition;
export function definitionOf(type: string): Definition | undefined;
export function definitionOf(type: string): Definition | undefined {
  return byType.get(type);
}

/** An event with the defaults of its schema filled in. Throws if a field has the wrong type. */
export function makeEvent<T extends EventType>(type: T, draft: Drafts[T]): EventOf<T> {
  return { type, ...definitionOf(type).avro.clone(draft, {}) };
}

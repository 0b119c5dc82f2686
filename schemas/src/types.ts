// The package ships this file as the types of its events, so it imports nothing but the generated ones.
import type { TopicEvents } from "./generated/events.ts";

export type * from "./generated/drafts.ts";
export type * from "./generated/events.ts";
export type * from "./generated/shared.ts";

export type Topic = keyof TopicEvents;
export type OnbookEvent = TopicEvents[Topic];
export type EventType = OnbookEvent["type"];
export type EventOf<T extends EventType> = Extract<OnbookEvent, { type: T }>;
export type LessonEvent = TopicEvents["memory.lessons"];
export type Mutation = TopicEvents["memory.mutations"];

import type { TopicEvents as AllEvents, Topic } from "@onbook/schemas";

/** The events of checks. They share their topics with reviews and verdicts, and are neither. */
const CHECK_EVENTS = ["ActionProposed", "ProposalResolved", "CheckCompleted", "CheckAnswered"] as const;

/** These share their topic with reviews too, and a consumer of those would take one for a review. */
const BACKGROUND_EVENTS = ["DigestWritten", "LessonsDrawn"] as const;

/** The events that `consume` hands over from each topic. `Checks` is its `checks` option. */
export type TopicEvents<Checks extends boolean = false> = {
  [T in Topic]: Checks extends true
    ? Exclude<AllEvents[T], { type: (typeof BACKGROUND_EVENTS)[number] }>
    : Exclude<AllEvents[T], { type: (typeof BACKGROUND_EVENTS | typeof CHECK_EVENTS)[number] }>;
};

export type OnbookEvent<Checks extends boolean = false> = TopicEvents<Checks>[Topic];

/** Whether only a consumer that asks for checks gets the event. An objection's delivery has no review to match it. */
function isOfCheck(event: AllEvents[Topic]): boolean {
  if (event.type === "ReminderDelivered" || event.type === "ReminderExpired") return event.objection;
  return CHECK_EVENTS.some((type) => type === event.type);
}

export function isHandedOver(event: AllEvents[Topic], checks: boolean | undefined): boolean {
  return BACKGROUND_EVENTS.every((type) => type !== event.type) && (Boolean(checks) || !isOfCheck(event));
}

import type { TopicEvents as AllEvents, Topic } from "@onbook/schemas";

/** The events of checks. They share their topics with reviews and verdicts, and are neither. */
const CHECK_EVENTS = ["ActionProposed", "ProposalResolved", "CheckCompleted", "CheckAnswered"] as const;

/** The events that `consume` hands over from each topic. `Checks` is its `checks` option. */
export type TopicEvents<Checks extends boolean = false> = {
  [T in Topic]: Checks extends true
    ? Exclude<AllEvents[T], { type: "DigestWritten" }>
    : Exclude<AllEvents[T], { type: "DigestWritten" | (typeof CHECK_EVENTS)[number] }>;
};

export type OnbookEvent<Checks extends boolean = false> = TopicEvents<Checks>[Topic];

/** Whether only a consumer that asks for checks gets the event. An objection's delivery has no review to match it. */
function isOfCheck(event: AllEvents[Topic]): boolean {
  if (event.type === "ReminderDelivered" || event.type === "ReminderExpired") return event.objection;
  return CHECK_EVENTS.some((type) => type === event.type);
}

/** A digest's sections share their topic with reviews too, and a consumer of those would take one for a review. */
export function isHandedOver(event: AllEvents[Topic], checks: boolean | undefined): boolean {
  return event.type !== "DigestWritten" && (Boolean(checks) || !isOfCheck(event));
}

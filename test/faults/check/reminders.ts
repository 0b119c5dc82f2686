import { addresseeOf, factIn, type History, stepNameOf } from "../history.ts";
import { committed, type Finding, grouped, recoveredAt, stepsByRun, wasBlind } from "./evidence.ts";

/** Judged by what the provider received: a reminder or an objection was issued, for that agent, and has one place in its history. */
export function* checkReminders(history: History): Generator<Finding> {
  const runs = stepsByRun(history);
  const spoken = history.log.flatMap(({ fate, event }) => {
    const { runId } = event;
    if (event.type === "VerdictIssued")
      return { fate, runId, reviewId: event.reviewId, text: event.reminder };
    if (event.type !== "CheckAnswered" || event.objection === null) return [];
    return { fate, runId, reviewId: event.checkId, text: factIn(event.objection) };
  });
  const issued = new Map(spoken.filter(({ fate }) => fate === "committed").map((it) => [it.text, it]));
  const aborted = new Set(spoken.filter(({ fate }) => fate !== "committed").map(({ text }) => text));
  const delivered = committed(history, "ReminderDelivered");
  const deliveries = grouped(delivered, ({ event }) => event.reviewId);
  const callsOf = grouped(history.calls, (call) => call.agent);
  const sightings = history.calls.flatMap((call) =>
    (call.upstream?.reminders ?? []).map((it) => ({ ...it, call })),
  );

  for (const [text, seen] of grouped(sightings, (sighting) => sighting.text)) {
    const verdict = issued.get(text);
    const detail = `"${text}" in ${seen
      .map(({ call, step }) => `${stepNameOf(call)} at ${step}`)
      .slice(0, 6)
      .join(", ")}`;
    if (!verdict) {
      yield { kind: aborted.has(text) ? "aborted record seen" : "reminder never issued", detail };
      continue;
    }
    const agent = runs.get(verdict.runId)?.[0]?.agent;
    if (seen.some(({ call }) => call.agent !== agent || addresseeOf(text) !== call.agent)) {
      yield { kind: "reminder in the wrong run", detail };
    }
    const isTwiceInACall = new Set(seen.map(({ call }) => call)).size < seen.length;
    if (isTwiceInACall || new Set(seen.map(({ step }) => step)).size > 1) {
      const kept = new Set(seen.filter(({ call }) => call.replyId).map(({ step }) => step));
      const excuse =
        !isTwiceInACall && kept.size <= 1 ? "it moved on from a call that got no reply" : undefined;
      yield { kind: "reminder at two places", detail, excuse };
    }

    const first = seen.find(({ call }) => call.replyId)?.call;
    if (!first) continue;
    // An objection that was kept for the next call is delivered as part of that call's own, if it has one.
    const delivery =
      deliveries.get(verdict.reviewId)?.[0] ??
      delivered.find(({ event }) => event.objection && event.text.includes(text));
    if (!delivery) yield { kind: "delivery not recorded", detail };
    const publishedAt = delivery?.sentAt ?? 0;
    const projectedAt = recoveredAt(history, publishedAt) + history.limits.graceMs;
    for (const call of callsOf.get(first.agent) ?? []) {
      if (call.step <= first.step || !call.upstream || seen.some((it) => it.call === call)) continue;
      const excuse = wasBlind(history, call)
        ? "the database was out of reach"
        : wasBlind(history, first) && call.from < projectedAt
          ? "it was delivered without the database, and the projector had not caught up"
          : undefined;
      yield { kind: "reminder not put back", detail: `"${text}" in ${stepNameOf(call)}`, excuse };
    }
  }

  const seenTexts = new Set(sightings.map(({ text }) => text));
  const textOf = new Map([...issued].map(([text, { reviewId }]) => [reviewId, text ?? ""]));
  for (const [reviewId, records] of deliveries) {
    const places = new Set(records.map(({ event }) => `${event.runId} ${event.stepId}`));
    if (places.size > 1)
      yield { kind: "reminder at two places", detail: `the log has ${reviewId} at ${[...places]}` };
    if (!seenTexts.has(textOf.get(reviewId) ?? "")) yield { kind: "delivery invented", detail: reviewId };
  }
  for (const call of history.calls) {
    if (call.upstream?.sawStatus) yield { kind: "status leaked", detail: stepNameOf(call) };
  }
}

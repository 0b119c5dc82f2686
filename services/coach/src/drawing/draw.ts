// Takes one occasion from the tables to the model, through the guards, and into the log.
import { admit, screen } from "@onbook/lessons/draw";
import { agentKindOf, type Drawer, type DrawRule, PASSING_CAUSES, type Reason } from "@onbook/memory";
import { type LessonEvent, makeEvent, withoutText } from "@onbook/schemas";
import { cut, keepTrying, teamOfOwner } from "@onbook/service";
import { forgottenAmong, isOccasionOpen, type Occasion } from "@onbook/store";
import { costOf } from "../land.ts";
import type { PartitionContext } from "../run-driver.ts";
import { pagesOf, readMaterial, type Teachers } from "./material.ts";

/** `none` if there was nothing to draw from after all, and a reason if the occasion must wait. */
export type Attempt = "drawn" | "none" | Reason;

/** `context` is that of the partition which holds the first of the runs. */
export async function drawFrom(
  context: PartitionContext,
  drawer: Drawer,
  occasion: Occasion,
  rule: DrawRule,
  teachers: Teachers,
): Promise<Attempt> {
  const { database, lease, loader, spending, lessons, outbox, logger, now } = context;
  const [payer] = teachers;
  const team = teamOfOwner(payer.owner);
  // Tables that lag would show an occasion as open, and it would be paid for twice.
  await loader.awaitReviews();
  const read =
    (await isOccasionOpen(database, occasion)) && (await readMaterial(database, occasion, teachers));
  if (!read) return "none";

  const began = performance.now();
  const drawing = await drawer.draw(read.material, payer.spent, lease.signal);
  const latencyMs = Math.round(performance.now() - began);
  const { texts, failure, calls } = drawing;
  if (failure && PASSING_CAUSES.includes(failure.reasonCode)) {
    // No record will ever hold what the attempt cost, so only this coach counts it.
    spending.charge(lease.partition, team, costOf(drawing));
    return failure;
  }

  // The call is paid for, so from here on an outage is waited out.
  const tasks = teachers.map(({ task }) => task);
  const screened = await loader.retrying(() => screen(texts, tasks, pagesOf(database, teachers)));
  await lessons.caughtUp();
  // This comes after the guards, which find nothing in a run that has gone from the tables.
  const forgotten = await loader.retrying(() =>
    forgottenAmong(
      database,
      teachers.map(({ id }) => id),
    ),
  );
  const origin = {
    ...{ owner: payer.owner, agentKind: agentKindOf(payer), labels: rule.labels },
    ...{ active: rule.auto, evidence: read.evidence },
  };
  const admitted = admit(forgotten.size > 0 ? [] : screened.texts, origin, lessons.all.values(), now());
  await publish(context, admitted.events);

  const record = makeEvent("LessonsDrawn", {
    ...{ runId: payer.id, at: now(), kind: occasion.kind, subject: occasion.subject, team, latencyMs },
    lessonIds: [...new Set(admitted.events.map(({ lessonId }) => lessonId))],
    refusals: [...screened.refusals, ...admitted.refusals],
    reason: forgotten.size > 0 ? "one of its runs is forgotten" : failure && cut(failure.reason, 500),
    // A reply speaks of the other run too, and may hold text that the guards refused.
    calls: calls.map((call) => ({ ...call, reply: "" })),
    costUsd: Number.isFinite(drawing.costUsd) ? drawing.costUsd : null,
  });
  const written = outbox.write([forgotten.has(payer.id) ? withoutText(record) : record]);
  spending.charge(lease.partition, team, costOf(record), written);
  await written;
  context.count(record, true);
  for (const reason of [...record.refusals, ...(record.reason === null ? [] : [record.reason])])
    logger.info({ runId: payer.id }, `No lesson was kept from a drawing: ${reason}`);
  return "drawn";
}

/**
 * Lessons are keyed by their own ids, so they cannot share the record's transaction. They go first: after a crash between
 * the two, the occasion is drawn from again, and what comes of that merges with them.
 */
async function publish({ log, logger, lease }: PartitionContext, events: LessonEvent[]): Promise<void> {
  if (events.length > 0)
    await keepTrying(logger, "Cannot publish lessons", lease.signal, () => log.publish(events));
  lease.signal.throwIfAborted();
}

import type { LessonEvent } from "@onbook/schemas";
import { lessonEvent } from "../events.ts";
import { type Lesson, tasksBehind } from "../lesson.ts";
import { FEWEST_TASKS } from "./tally.ts";

const UNUSED_DAYS = 90;
const DAY_MS = 86_400_000;
const FEWEST_FOLLOWERS = 5;
const FEWEST_RATINGS = 3;
const FEWEST_JUDGED = 10;
/** One-sided, about 1 in 1,000: every lesson is looked at again and again. */
const CLEAR_DIFFERENCE = 3.1;

/** One delivery of a lesson to an agent. */
export interface Delivery {
  runId: string;
  at: number;
  followed: boolean | null;
  worked: boolean | null;
  helpful: boolean | null;
  reward: number | null;
}

/** The event that retires a lesson which does harm or has gone unused, if it does. Only an operator retires a written one. */
export function retirementOf(
  lesson: Lesson,
  deliveries: readonly Delivery[],
  at: number,
): LessonEvent | null {
  if (lesson.source === "written" || lesson.state === "retired") return null;
  // An operator who approves a lesson again has seen what came before.
  const since = lesson.revivedAt ?? 0;
  const harm = harmIn(deliveries.filter((delivery) => delivery.at > since));
  if (harm) return lessonEvent("LessonRetired", { lessonId: lesson.id, at, reason: "harmful", detail: harm });

  // A warning that agents heed hides whether the call would still fail, so only evidence keeps it fresh.
  const used = lesson.source === "learned" && lesson.when.tool !== null ? [] : deliveries;
  const times = [...lesson.evidence, ...used].map((one) => one.at);
  const last = Math.max(lesson.proposedAt, lesson.activePeriods.at(-1)?.from ?? 0, ...times);
  if (at - last < UNUSED_DAYS * DAY_MS) return null;
  const detail = `No run has borne it out for ${UNUSED_DAYS} days.`;
  return lessonEvent("LessonRetired", { lessonId: lesson.id, at, reason: "stale", detail });
}

function harmIn(deliveries: readonly Delivery[]): string | null {
  /** One run counts once, however often it was told. */
  const runs = (keep: (delivery: Delivery) => boolean): Delivery[] => [
    ...new Map(deliveries.filter(keep).map((delivery) => [delivery.runId, delivery])).values(),
  ];
  const tried = runs(({ worked }) => worked !== null);
  const failed = tried.filter(({ worked }) => !worked).length;
  if (failed >= FEWEST_FOLLOWERS && failed > tried.length / 2)
    return `Following it failed in ${failed} of ${tried.length} runs.`;

  const rated = deliveries.filter(({ helpful }) => helpful !== null);
  const unhelpful = rated.filter(({ helpful }) => !helpful).length;
  if (unhelpful >= FEWEST_RATINGS && unhelpful > (2 * rated.length) / 3)
    return `${unhelpful} of ${rated.length} ratings say that it did not help.`;

  const [followers = [], others = []] = [true, false].map((did) =>
    runs(({ followed, reward }) => followed === did && reward !== null),
  );
  if (Math.min(followers.length, others.length) < FEWEST_JUDGED) return null;
  const passes = (judged: Delivery[]): number => judged.filter(({ reward }) => (reward ?? 0) >= 1).length;
  const pooled = (passes(followers) + passes(others)) / (followers.length + others.length);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / followers.length + 1 / others.length));
  const gap = passes(others) / others.length - passes(followers) / followers.length;
  return gap > CLEAR_DIFFERENCE * error
    ? `${passes(followers)} of ${followers.length} runs that followed it passed, and ${passes(others)} of ${others.length} that did not.`
    : null;
}

/**
 * The events that take forgotten runs out of a lesson's evidence, and erase the lesson if too little is left, or if a
 * model wrote its text from one of them. The retirement comes first, so that a crash between the two loses neither.
 */
export function withdrawalsFrom(lesson: Lesson, forgotten: ReadonlySet<string>, at: number): LessonEvent[] {
  const gone = lesson.evidence.filter(({ runId }) => forgotten.has(runId));
  if (gone.length === 0) return [];
  const { id: lessonId, source } = lesson;
  const withdrawal = lessonEvent("LessonEvidenceWithdrawn", {
    lessonId,
    at,
    runIds: [...new Set(gone.map(({ runId }) => runId))],
  });
  const left = tasksBehind({ evidence: lesson.evidence.filter((step) => !gone.includes(step)) });
  const stands = source === "written" || (source === "learned" && left >= FEWEST_TASKS);
  if (stands || lesson.erased) return [withdrawal];
  const detail =
    source === "drawn"
      ? "A run that it was drawn from is forgotten."
      : `Forgetting left ${left} of the tasks behind it.`;
  return [lessonEvent("LessonRetired", { lessonId, at, reason: "withdrawn", detail }), withdrawal];
}

import { tasksBehind } from "@onbook/lessons";
import {
  countRefusals,
  listLessons,
  type OwnedLesson,
  readLessonCitations,
  readLessonCounts,
  readLessonUses,
  type Sql,
} from "@onbook/store";
import { ApiError } from "../api.ts";
import type { LessonDetails, ShownLesson } from "../shapes/index.ts";

const MOST_USES = 50;
const UNUSED: ShownLesson["counts"] = {
  ...{ delivered: 0, followed: 0, notFollowed: 0, worked: 0, failedAgain: 0 },
  ...{ passedRuns: 0, failedRuns: 0, helpful: 0, unhelpful: 0, refused: 0 },
};

export async function requireLesson(sql: Sql, id: string): Promise<OwnedLesson> {
  const [found] = await listLessons(sql, { ids: [id] }, 1);
  if (!found) throw new ApiError(404, `There is no lesson "${id}". See onbook lessons.`);
  return found;
}

/** A lesson as the API gives it. A plain token's fingerprint stays out. */
export function shown({ lesson, team }: OwnedLesson, counts = UNUSED): ShownLesson {
  const { id, content, state, source, when, labels, agentKind, remedy, enforce } = lesson;
  const { author, approvedBy, retirement, erased } = lesson;
  const activatedAt = lesson.activePeriods.at(-1)?.from;
  return {
    ...{ id, content, state, source, team, when, labels, agentKind, remedy, enforce },
    ...{ author, approvedBy, erased, counts },
    tasks: tasksBehind(lesson),
    proposedAt: new Date(lesson.proposedAt),
    activatedAt: activatedAt === undefined ? null : new Date(activatedAt),
    retirement: retirement && { ...retirement, at: new Date(retirement.at) },
  };
}

export async function shownWithCounts(sql: Sql, lessons: OwnedLesson[]): Promise<ShownLesson[]> {
  const all = lessons.map(({ lesson }) => lesson);
  const [rows, refusals] = await Promise.all([
    readLessonCounts(
      sql,
      all.map(({ id }) => id),
    ),
    countRefusals(
      sql,
      all.flatMap(({ id, enforce }) => (enforce ? id : [])),
    ),
  ]);
  const counts = new Map(rows.map(({ lessonId, lastAt: _, ...own }) => [lessonId, own]));
  return lessons.map((owned) => {
    const { id } = owned.lesson;
    return shown(owned, { ...UNUSED, ...counts.get(id), refused: refusals.get(id) ?? 0 });
  });
}

/** The latest reminders and objections that cite the lesson, with what the analytics found to have come of each. */
export async function readUses(sql: Sql, id: string): Promise<LessonDetails["uses"]> {
  const [citations, uses] = await Promise.all([
    readLessonCitations(sql, [id], MOST_USES),
    readLessonUses(sql, id, MOST_USES),
  ]);
  return citations.map((citation) => {
    const { followed = null, worked = null } = uses.find(({ reviewId }) => reviewId === citation.id) ?? {};
    return { ...citation, followed, worked };
  });
}

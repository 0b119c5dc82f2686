import { randomUUID } from "node:crypto";
import { lessonEvent, lessonIdOf } from "@onbook/lessons";
import type { Log } from "@onbook/log";
import type { Drafts } from "@onbook/schemas";

type Draft = Partial<Omit<Drafts["LessonProposed"], "when">> & { tool?: string; arguments?: string };

/** Publishes a lesson that an operator wrote, which is active at once, and returns its id. */
export async function writeLesson(log: Log, content: string, draft: Draft = {}) {
  const { tool = null, arguments: given = null, ...rest } = draft;
  const lessonId = lessonIdOf(randomUUID());
  const when = { tool, arguments: given, failure: null };
  const written = { lessonId, at: Date.now(), content, source: "written" as const, active: true, when };
  await log.publish([lessonEvent("LessonProposed", { ...written, ...rest })]);
  return lessonId;
}

export const retireLesson = (log: Log, lessonId: string) =>
  log.publish([lessonEvent("LessonRetired", { lessonId, at: Date.now(), reason: "operator" })]);

import type { LessonEvent, LessonProposed, LessonWhen } from "@onbook/schemas";
import { lessonEvent, lessonIdOf } from "../events.ts";
import { evolveLesson, type Lesson } from "../lesson.ts";

type Fields = Partial<Omit<LessonProposed, "when">> & { when?: Partial<LessonWhen> };

/** The event that makes a lesson: by default one that an operator wrote at time 0, for every run. */
export function proposalOf(content: string, { when, ...fields }: Fields = {}): LessonProposed {
  return lessonEvent("LessonProposed", {
    ...{ lessonId: lessonIdOf(content, JSON.stringify([when, fields])), at: 0, content, active: true },
    source: "written",
    when: { tool: null, arguments: null, failure: null, ...when },
    ...fields,
  });
}

export function lessonOf(content: string, fields: Fields = {}): Lesson {
  return evolveLesson(undefined, proposalOf(content, fields)) as Lesson;
}

/** The lesson after one more of its events. */
export function changed(lesson: Lesson, type: LessonEvent["type"], fields: object): Lesson {
  return evolveLesson(
    lesson,
    lessonEvent(type, { lessonId: lesson.id, at: 0, ...fields } as never),
  ) as Lesson;
}

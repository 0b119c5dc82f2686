import { Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { type Shape, useApi } from "../api.ts";
import { isLessonId, lessonPath } from "./words.ts";

/** The lessons among a reminder's or an objection's citations, each with its text. */
export function CitedLessons({ cites }: { cites: string[] }): ReactNode {
  return cites.filter(isLessonId).map((id) => <CitedLesson key={id} id={id} />);
}

function CitedLesson({ id }: { id: string }): ReactNode {
  const lesson = useApi<Shape<"lessonDetails">>(`/lessons/${id}`, {}, 30_000).data;
  return (
    <div className="minor clamp">
      From{" "}
      <Link href={lessonPath(id)} className="in-text">
        lesson {id}
      </Link>
      {lesson?.retirement && ", since retired"}
      {lesson && <span className="prose">: {lesson.content}</span>}
    </div>
  );
}

/** The lessons that the memory agent was shown, and did not cite. */
export function LessonsSeen({ lessonsSeen, cites }: { lessonsSeen: string[]; cites: string[] }): ReactNode {
  const others = lessonsSeen.filter((id) => !cites.includes(id));
  if (others.length === 0) return null;
  return (
    <Group gap={4} className="minor">
      {others.length < lessonsSeen.length ? "Also saw" : "Saw"}
      <LessonChips ids={others} />
    </Group>
  );
}

/** A link to each of the ids that is a lesson's. */
export function LessonChips({ ids }: { ids: string[] }): ReactNode {
  return ids.filter(isLessonId).map((id) => (
    <Link key={id} href={lessonPath(id)} className="chip mono" aria-label={`Lesson ${id}`}>
      {id}
    </Link>
  ));
}

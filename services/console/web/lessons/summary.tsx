import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Ago } from "../parts/frames.tsx";
import { countsOf, type Lesson, lessonPath, originOf, retirementOf, scopeOf } from "./words.ts";

const COLORS = { proposed: "yellow", active: "teal", retired: "gray" };

/** Where a lesson stands: its state, origin and scope, what has come of it, and why it was retired. */
export function LessonSummary({ lesson }: { lesson: Lesson }): ReactNode {
  const { state, retirement } = lesson;
  return (
    <>
      <Group gap={6} mt={2} className="minor">
        <Badge color={retirement?.reason === "harmful" ? "red" : COLORS[state]}>{state}</Badge>
        {lesson.enforce && <Badge color="grape">enforced</Badge>}
        <span>
          {[originOf(lesson), ...(lesson.erased ? [] : scopeOf(lesson))].join(" · ")} ·{" "}
          <Ago time={lesson.proposedAt} />
        </span>
      </Group>
      {(state === "active" || lesson.counts.delivered + lesson.counts.refused > 0) && (
        <div className="minor">{countsOf(lesson)}</div>
      )}
      {retirement && (
        <p className={retirement.reason === "harmful" ? "prose bad" : "prose"}>
          {retirementOf(retirement)}{" "}
          {retirement.mergedInto && <Link href={lessonPath(retirement.mergedInto)}>See that one.</Link>}{" "}
          <span className="minor">
            <Ago time={retirement.at} />
          </span>
        </p>
      )}
    </>
  );
}

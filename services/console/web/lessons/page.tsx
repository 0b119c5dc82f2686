import { Alert, Button, Stack } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useView } from "../address.ts";
import { mayAct, type Shape, useApi } from "../api.ts";
import { number } from "../format.ts";
import { Heading, Hint, Loaded, Pager, Panel } from "../parts/frames.tsx";
import { LessonActions } from "./actions.tsx";
import { LessonDetails } from "./details.tsx";
import { LessonSummary } from "./summary.tsx";
import { TrialSummary, useTrial } from "./trial.tsx";
import type { Lesson } from "./words.ts";
import { WriteLesson } from "./write.tsx";

/** Each proposed lesson on the page is tried, so that list is the shortest. */
const LISTS = {
  proposed: {
    title: "Proposed",
    limit: 5,
    empty:
      "Nothing waits for approval. A lesson is proposed once the same failure has had the same remedy in three tasks.",
  },
  active: { title: "Active", limit: 10, empty: "No lesson is active." },
  retired: { title: "Retired", limit: 10, empty: "No lesson has been retired." },
};

export function LessonsPage(): ReactNode {
  const view = useView();
  const chosen = view.get("lesson");
  const [writing, setWriting] = useState(false);
  const [notes, setNotes] = useState<string[]>([]);
  const { mode } = useApi<Shape<"lessonPage">>("/lessons", { limit: 1 }, 15_000).data ?? {};
  const warnings =
    notes.length > 0
      ? notes
      : mode === "off"
        ? ["--lessons is off, so none is learned, and no agent is reminded of one."]
        : [];
  return (
    <div className={chosen ? undefined : "narrow"}>
      <Heading
        title="Lessons"
        about="What outlives a run: learned from what other agents ran into, or written by you."
      >
        {mayAct() && (
          <Button variant="filled" onClick={() => setWriting(true)}>
            Write a lesson
          </Button>
        )}
      </Heading>
      {warnings.map((warning) => (
        <Alert key={warning} color="yellow" p="xs" mb="sm">
          {warning}
        </Alert>
      ))}
      <div className={chosen && "halves"} data-chosen={chosen && ""}>
        <Stack gap="sm" miw={0}>
          <LessonList state="proposed" />
          <LessonList state="active" />
          <LessonList state="retired" />
        </Stack>
        {chosen && <LessonDetails key={chosen} id={chosen} />}
      </div>
      {writing && (
        <WriteLesson
          onWritten={(written) => {
            setNotes(written.notes);
            view.set({ lesson: written.id, active: null });
          }}
          onClose={() => setWriting(false)}
        />
      )}
    </div>
  );
}

function LessonList({ state }: { state: Lesson["state"] }): ReactNode {
  const view = useView();
  const { title, limit, empty } = LISTS[state];
  const page = useApi<Shape<"lessonPage">>("/lessons", { state, limit, cursor: view.get(state) });
  return (
    <Panel
      title={title}
      aside={page.data && <span className="minor">{number(page.data.totals[state])}</span>}
    >
      <Loaded query={page}>
        {({ lessons, next }) => (
          <>
            {lessons.length === 0 && <Hint>{empty}</Hint>}
            <ul className="rows">
              {lessons.map((lesson) => (
                <li key={lesson.id} aria-current={lesson.id === view.get("lesson")}>
                  <Link
                    href={view.href({ lesson: lesson.id })}
                    className="title plain clamp tall prose"
                    onClick={() => scrollTo(0, 0)}
                  >
                    {lesson.content}
                  </Link>
                  <LessonSummary lesson={lesson} />
                  {state === "proposed" && <Proposal lesson={lesson} />}
                </li>
              ))}
            </ul>
            <Pager next={next} name={state} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Proposal({ lesson }: { lesson: Lesson }): ReactNode {
  return (
    <>
      <TrialSummary trial={useTrial(lesson)} />
      <LessonActions lesson={lesson} brief />
    </>
  );
}

import { Badge, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath, useView, withQuery } from "../address.ts";
import { type Shape, useApi } from "../api.ts";
import { Ago, Hint, Loaded, Panel } from "../parts/frames.tsx";
import { LessonActions } from "./actions.tsx";
import { LessonSummary } from "./summary.tsx";
import { TrialPlaces, TrialSummary, useTrial } from "./trial.tsx";
import { resultOf } from "./words.ts";

type Details = Shape<"lessonDetails">;

export function LessonDetails({ id }: { id: string }): ReactNode {
  const view = useView();
  const details = useApi<Details>(`/lessons/${encodeURIComponent(id)}`);
  const lesson = details.data;
  return (
    <Stack gap="sm" miw={0}>
      <Panel title={`Lesson ${id}`} aside={<Link href={view.href({ lesson: null })}>Close</Link>}>
        <Loaded query={details}>
          {(found) => (
            <Stack gap={4} p="sm">
              <div className="title plain prose">{found.content}</div>
              {!found.erased && <When {...found} />}
              <LessonSummary lesson={found} />
              <LessonActions lesson={found} />
            </Stack>
          )}
        </Loaded>
      </Panel>
      {lesson?.activatedAt && <Uses {...lesson} />}
      {lesson && !lesson.erased && <Trial lesson={lesson} />}
      {lesson && lesson.evidence.length > 0 && <Evidence {...lesson} />}
    </Stack>
  );
}

function When({ when, enforce, source }: Details): ReactNode {
  const afterFailure = when.failure !== null && (
    <p className="minor">
      It applies after{" "}
      <Link className="in-text" href={withQuery("/failures", { failure: when.failure })}>
        this failure
      </Link>
      .
    </p>
  );
  if (when.tool === null && when.arguments === null)
    return afterFailure || <p className="minor">The memory agent sees it where its text bears on a step.</p>;
  return (
    <>
      {afterFailure}
      {/* A learned pattern is long, and says no more than the text. */}
      <details className="minor" open={source === "written"}>
        <summary>{enforce ? "It refuses" : "It applies before"} a call that matches</summary>
        {(["tool", "arguments"] as const).map(
          (part) =>
            when[part] !== null && (
              <p key={part}>
                {part}: <code>{when[part]}</code>
              </p>
            ),
        )}
      </details>
    </>
  );
}

function Trial({ lesson }: { lesson: Details }): ReactNode {
  const trial = useTrial(lesson);
  return (
    <Panel title="Trial on past runs">
      <div className="filters">
        <TrialSummary trial={trial} />
      </div>
      {trial.data && <TrialPlaces {...trial.data} />}
    </Panel>
  );
}

function Evidence({ evidence }: Details): ReactNode {
  return (
    <Panel title="Evidence">
      <ul className="rows">
        {evidence.toReversed().map(({ runId, title, step, at }) => (
          <li key={`${runId} ${step} ${at}`}>
            <Group gap="xs" wrap="nowrap">
              {title === null ? (
                <span className="line grow minor">{runId}, which has expired</span>
              ) : (
                <Link href={runPath(runId, { step })} className="line grow">
                  {title || runId}
                </Link>
              )}
              <span className="minor">
                {step !== null && `step ${step} · `}
                <Ago time={at} />
              </span>
            </Group>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Uses({ uses }: Details): ReactNode {
  return (
    <Panel title="Latest uses">
      {uses.length === 0 && <Hint>No reminder or objection has cited it.</Hint>}
      <ul className="rows">
        {uses.map((use) => (
          <li key={use.id}>
            <Group gap="xs">
              <Link href={runPath(use.runId, { step: use.step })} className="line grow mono">
                {use.runId}
              </Link>
              <Badge color={use.worked === null ? "gray" : use.worked ? "teal" : "red"}>
                {resultOf(use)}
              </Badge>
              <span className="minor">
                step {use.step} · <Ago time={use.at} />
              </span>
            </Group>
            <div className="clamp minor prose">{use.text}</div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

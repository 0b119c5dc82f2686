import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath, useView, withQuery } from "../address.ts";
import { type Page, type Shape, useApi } from "../api.ts";
import { counted, number } from "../format.ts";
import { Ago, Heading, Hint, Loaded, Pager, Panel } from "../parts/frames.tsx";
import { LabelFilter } from "../parts/label-filter.tsx";

export function FailuresPage(): ReactNode {
  const chosen = useView().get("failure");
  return (
    <>
      <Heading title="Failures" about="What goes wrong again and again, and whether a reminder ended it." />
      <Group mb="sm">
        <LabelFilter />
      </Group>
      <div className="halves" data-chosen={chosen && ""}>
        <Panel title="Recurring failures">
          <FailureList />
        </Panel>
        {chosen ? <RunsWith key={chosen} failure={chosen} /> : <Loops />}
      </div>
    </>
  );
}

export function FailureList({ brief = false }: { brief?: boolean }): ReactNode {
  const view = useView();
  const label = view.all("label");
  const page = useApi<Page<"failures", "failure"> & { analysed: boolean }>(
    "/failures",
    brief ? { label, limit: 3 } : { label, limit: 12, cursor: view.get("cursor") },
  );
  const href = (failure: string): string =>
    brief ? withQuery("/failures", { failure, label }) : view.href({ failure, runs: null });
  return (
    <Loaded query={page}>
      {({ analysed, failures, next }) => (
        <>
          {!analysed && (
            <Hint>
              Analytics has never run here. Start it with <code>onbook analytics</code>, and it reads the log
              from the start.
            </Hint>
          )}
          {analysed && failures.length === 0 && (
            <Hint>
              {label.length > 0
                ? "No run with these labels has met a recurring failure."
                : "No failure has happened twice."}
            </Hint>
          )}
          <ul className="rows">
            {failures.map((failure) => (
              <li key={failure.id} aria-current={failure.id === view.get("failure")}>
                <Link href={href(failure.id)} className="title plain clamp mono">
                  {failure.pattern || "(no message)"}
                </Link>
                <div className="minor">{summaryOf(failure)}</div>
                {!brief && <LatestRuns {...failure} all={href(failure.id)} />}
              </li>
            ))}
          </ul>
          {!brief && <Pager next={next} />}
        </>
      )}
    </Loaded>
  );
}

function LatestRuns({ latestRuns, runs, all }: Shape<"failure"> & { all: string }): ReactNode {
  return (
    <Group gap="sm" className="minor">
      {latestRuns.map((runId) => (
        <Link key={runId} href={runPath(runId)} className="line mono">
          {runId}
        </Link>
      ))}
      {runs > latestRuns.length && <Link href={all}>and {number(runs - latestRuns.length)} more</Link>}
    </Group>
  );
}

function summaryOf({ tool, occurrences, runs, reminded, delivered, cameBack }: Shape<"failure">): string {
  return [
    tool,
    `${number(occurrences)} times in ${counted(runs, "run")}`,
    delivered > 0
      ? `came back after ${number(cameBack)} of ${counted(delivered, "delivered reminder")}`
      : reminded > 0 && counted(reminded, "reminder"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function RunsWith({ failure }: { failure: string }): ReactNode {
  const view = useView();
  const page = useApi<Page<"runs", "failureInRun">>(`/failures/${encodeURIComponent(failure)}/runs`, {
    label: view.all("label"),
    limit: 10,
    cursor: view.get("runs"),
  });
  return (
    <Panel
      title="Runs that met it"
      aside={<Link href={view.href({ failure: null, runs: null })}>Close</Link>}
    >
      <Loaded query={page}>
        {({ runs, next }) => (
          <>
            {runs.length === 0 && <Hint>No run has this failure.</Hint>}
            <ul className="rows">
              {runs.map((run) => (
                <Occurrence
                  key={run.runId}
                  {...run}
                  badge={<Badge color="gray">{counted(run.occurrences, "time")}</Badge>}
                />
              ))}
            </ul>
            <Pager next={next} name="runs" />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Loops(): ReactNode {
  const view = useView();
  const page = useApi<Page<"loops", "loop">>("/loops", {
    label: view.all("label"),
    limit: 8,
    cursor: view.get("loops"),
  });
  return (
    <Panel title="Loops">
      <Loaded query={page}>
        {({ loops, next }) => (
          <>
            {loops.length === 0 && <Hint>No run is known to have repeated a call with the same result.</Hint>}
            <ul className="rows">
              {loops.map((loop) => (
                <Occurrence
                  key={loop.runId + loop.id}
                  {...loop}
                  badge={
                    <Badge color={loop.ongoing ? "red" : "gray"}>
                      {loop.repeats} times{loop.ongoing && ", ongoing"}
                    </Badge>
                  }
                />
              ))}
            </ul>
            <Pager next={next} name="loops" />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

type OccurrenceProps = Pick<Shape<"loop">, "runId" | "title" | "call" | "error" | "firstStep" | "lastAt"> & {
  badge: ReactNode;
};

function Occurrence({ runId, title, call, error, firstStep, lastAt, badge }: OccurrenceProps): ReactNode {
  return (
    <li>
      <Group gap="xs" wrap="nowrap">
        <Link href={runPath(runId, { step: firstStep })} className="title line grow">
          {title || runId}
        </Link>
        {badge}
        <span className="minor">
          <Ago time={lastAt} />
        </span>
      </Group>
      {title && <div className="line mono minor">{runId}</div>}
      <div className="line mono minor">{call}</div>
      {error && <div className="clamp mono bad">{error}</div>}
    </li>
  );
}

import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath, useView, withQuery } from "../address.ts";
import { type Page, type Shape, useApi } from "../api.ts";
import { counted, number } from "../format.ts";
import { Ago, Heading, Hint, Loaded, Pager, Panel } from "../parts/frames.tsx";

export function FailuresPage(): ReactNode {
  const chosen = useView().get("failure");
  return (
    <>
      <Heading title="Failures" about="What goes wrong again and again, and whether a reminder ended it." />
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
  const page = useApi<Page<"failures", "failure"> & { analysed: boolean }>(
    "/failures",
    brief ? { limit: 3 } : { limit: 12, cursor: view.get("cursor") },
  );
  const href = (failure: string): string =>
    brief ? withQuery("/failures", { failure }) : view.href({ failure, runs: null });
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
          {analysed && failures.length === 0 && <Hint>No failure has happened twice.</Hint>}
          <ul className="rows">
            {failures.map((failure) => (
              <li key={failure.id} aria-current={failure.id === view.get("failure")}>
                <Link href={href(failure.id)} className="title plain clamp mono">
                  {failure.pattern || "(no message)"}
                </Link>
                <div className="minor">{summaryOf(failure)}</div>
              </li>
            ))}
          </ul>
          {!brief && <Pager next={next} />}
        </>
      )}
    </Loaded>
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
  const page = useApi<Page<"loops", "loop">>("/loops", { limit: 8, cursor: useView().get("loops") });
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
      <div className="line mono minor">{call}</div>
      {error && <div className="clamp mono bad">{error}</div>}
    </li>
  );
}

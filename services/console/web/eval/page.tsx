import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useView } from "../address.ts";
import { HttpError, type Shape, useApi } from "../api.ts";
import { number } from "../format.ts";
import { Heading, Hint, Loaded, Panel } from "../parts/frames.tsx";
import { Compared } from "./comparison.tsx";
import { EvalControls } from "./controls.tsx";
import { RunList } from "./run-list.tsx";

type LeftOut = Shape<"evaluation">["leftOut"];

const REFRESH_MS = 30_000;
/** The page reads back this many runs with a reward unless asked for all, so its time does not grow with the fleet. */
const NEWEST = 2000;

const REASONS: Record<LeftOut[number]["reason"], string> = {
  "no reward": "without a reward",
  "no task key": "without a task key",
  imported: "imported, and reviewed only after the fact",
  "observed only": "observed only through traces, where no reminder can reach the agent",
  shadow: "in shadow mode, where no reminder is delivered",
  "mode off": "in mode off for part of the time",
  muted: "muted",
  "memory failed": "whose reviews all failed or were refused",
  "reminded under off": "labelled arm=off, and given reminders all the same",
};

export function EvalPage(): ReactNode {
  const view = useView();
  const by = view.get("by") ?? "arm";
  const newest = view.get("runs") === "all" ? null : NEWEST;
  const choices = useApi<Shape<"labelChoices">>("/eval/labels", { by, newest }, REFRESH_MS);
  const values = choices.isPlaceholderData ? [] : (choices.data?.values ?? []);
  const baseline = view.get("baseline") ?? (values.includes("off") ? "off" : (values[0] ?? "off"));
  return (
    <>
      <Heading
        title="Eval"
        about="Runs of the same task under different values of a label, paired by task key."
      />
      <EvalControls by={by} baseline={baseline} choices={choices.data} />
      {/* Figures for other settings must not stand under these controls while the new ones load. */}
      <Findings key={view.href({ baseline })} by={by} baseline={baseline} newest={newest} />
    </>
  );
}

function Findings({
  by,
  baseline,
  newest,
}: {
  by: string;
  baseline: string;
  newest: number | null;
}): ReactNode {
  const view = useView();
  const options = {
    label: view.all("label"),
    domainLabel: view.get("domainLabel"),
    passAt: view.get("passAt"),
    newest,
  };
  const found = useApi<Shape<"evaluation">>("/eval", { by, baseline, ...options }, REFRESH_MS);
  if (!found.data && found.error instanceof HttpError && found.error.status === 404) {
    return (
      <Panel title="Nothing to compare">
        <Hint>
          {found.error.message} Run the same tasks under two arms, then give the runs their rewards with{" "}
          <code>onbook attach</code>.
        </Hint>
      </Panel>
    );
  }
  return (
    <Loaded query={found}>
      {({ comparisons, leftOut, complete }) => (
        <Stack gap="sm">
          {!complete && (
            <Alert role="status" p="xs">
              <p>
                Only recent runs count here, at most {number(NEWEST)} with a reward and as many without.{" "}
                <Link href={view.href({ runs: "all" })}>Count every run</Link>
              </p>
            </Alert>
          )}
          {comparisons.length === 0 && (
            <Hint>Every run has the baseline's value, so there is nothing to compare.</Hint>
          )}
          {comparisons.map((comparison) => (
            <Compared key={comparison.value} baseline={baseline} comparison={comparison} />
          ))}
          {leftOut.length > 0 && <LeftOutRuns leftOut={leftOut} />}
        </Stack>
      )}
    </Loaded>
  );
}

function LeftOutRuns({ leftOut }: { leftOut: LeftOut }): ReactNode {
  return (
    <Panel title="Left out">
      {Object.entries(REASONS).map(([reason, what]) => {
        const runs = leftOut.filter((run) => run.reason === reason).map((run) => ({ ...run, note: reason }));
        return runs.length > 0 && <RunList key={reason} what={what} runs={runs} />;
      })}
    </Panel>
  );
}

import { Badge, Group, NativeSelect, Stack, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath, useView } from "../address.ts";
import { Refusal, type Shape, useApi } from "../api.ts";
import { counted, dollars, duration, percent } from "../format.ts";
import { Heading, Hint, Loaded, Panel } from "../parts/frames.tsx";

type Comparison = Shape<"pairedComparison">;
type Row = [title: string, baseline: string, compared: string, difference?: string];

const MOST_NAMED = 50;
const REFRESH_MS = 30_000;
const CONCLUSIONS: Record<Comparison["conclusion"], [text: string, color: string]> = {
  better: ["Better than the baseline", "green"],
  worse: ["Worse than the baseline", "red"],
  "no-difference": ["No difference found", "gray"],
  "too-few": ["Too few runs to tell", "gray"],
};

const known = (value: number | null, show: (value: number) => string): string =>
  value === null ? "–" : show(value);
const points = (fraction: number): string => `${fraction > 0 ? "+" : ""}${(fraction * 100).toFixed(1)}`;
const time = (seconds: number): string => duration(seconds * 1000);
const added = (seconds: number): string => (seconds < 0 ? "-" : "+") + time(Math.abs(seconds));

export function EvalPage(): ReactNode {
  const view = useView();
  const labels = useApi<{ labels: string[] }>("/labels", {}, REFRESH_MS).data?.labels ?? [];
  const by = view.get("by") ?? "arm";
  const values = labels.flatMap((label) => (label.startsWith(`${by}=`) ? label.slice(by.length + 1) : []));
  const baseline = view.get("baseline") ?? (values.includes("off") ? "off" : (values[0] ?? "off"));
  return (
    <>
      <Heading
        title="Eval"
        about="Runs of the same task under different values of a label, paired by task key."
      >
        <Group gap="xs">
          <NativeSelect
            size="xs"
            label="Compare by"
            value={by}
            data={[...new Set([by, ...labels.map((label) => label.slice(0, label.indexOf("=")))])].sort()}
            onChange={({ target }) => view.set({ by: target.value, baseline: null })}
          />
          <NativeSelect
            size="xs"
            label="Baseline"
            value={baseline}
            data={[...new Set([baseline, ...values])].sort()}
            onChange={({ target }) => view.set({ baseline: target.value })}
          />
        </Group>
      </Heading>
      <Findings key={`${by}=${baseline}`} by={by} baseline={baseline} />
    </>
  );
}

function Findings({ by, baseline }: { by: string; baseline: string }): ReactNode {
  const view = useView();
  const options = {
    label: view.all("label"),
    domainLabel: view.get("domainLabel"),
    passAt: view.get("passAt"),
  };
  const found = useApi<Shape<"evaluation">>("/eval", { by, baseline, ...options }, REFRESH_MS);
  if (!found.data && found.error instanceof Refusal && found.error.status === 404) {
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
      {({ comparisons, leftOut }) => (
        <Stack gap="sm">
          {comparisons.length === 0 && (
            <Hint>Every run has the baseline's value, so there is nothing to compare.</Hint>
          )}
          {comparisons.map((comparison) => (
            <Compared key={comparison.value} baseline={baseline} comparison={comparison} />
          ))}
          {leftOut.length > 0 && (
            <Panel title="Left out">
              <Named what="cannot be compared" runs={leftOut.map((run) => ({ ...run, note: run.reason }))} />
            </Panel>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function findingOf({ pairs, difference, interval, p, test, wins, losses }: Comparison): string {
  if (p === null || difference === null) return "No task has a reward on both sides.";
  const range = interval
    ? `95% interval ${interval.map(points).join(" to ")}`
    : "no interval, as no task varies";
  const method = test === "mcnemar" ? "exact McNemar test" : "permutation test by task";
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  return `${points(difference)} points on ${counted(pairs, "paired task")} (${range}). Won ${wins}, lost ${losses}: ${chance}, ${method}.`;
}

function rowsOf({
  baseline,
  compared,
  domains,
  difference,
  macroDifference,
  addedSeconds,
}: Comparison): Row[] {
  const row = (
    title: string,
    key: keyof typeof baseline,
    show: (value: number) => string,
    change?: string,
  ): Row => [title, known(baseline[key], show), known(compared[key], show), change ?? ""];
  const byDomain = domains.map(
    (within): Row => [
      `Pass@1 in ${within.domain ?? "no domain"} (${counted(within.pairs, "task")})`,
      percent(within.baseline),
      percent(within.compared),
      points(within.difference),
    ],
  );
  const macro = row("Pass@1, macro", "macro", percent, known(macroDifference, points));
  return [
    row("Runs", "runs", String),
    row("Pass@1, task-weighted", "passAt1", percent, known(difference, points)),
    ...(domains.some(({ domain }) => domain !== null) ? [...byDomain, macro] : []),
    row("Intervention rate", "interventionRate", percent),
    row("Time a run", "seconds", time, known(addedSeconds, added)),
    row("Held by the gateway", "heldSeconds", time),
    row("Memory cost a run", "memoryUsd", dollars),
    row("Cost per solved task", "usdPerSolved", dollars),
  ];
}

function Compared({ baseline, comparison }: { baseline: string; comparison: Comparison }): ReactNode {
  const { value, pairs, unpaired } = comparison;
  const [conclusion, color] = CONCLUSIONS[comparison.conclusion];
  return (
    <Panel title={`${value} against ${baseline}`} aside={<Badge color={color}>{conclusion}</Badge>}>
      <Text size="sm" p="sm">
        {findingOf(comparison)}
      </Text>
      {pairs > 0 && (
        <Table layout="fixed">
          <thead>
            <tr>
              <th style={{ width: "34%" }}>Measure</th>
              <th className="figure line">{baseline}</th>
              <th className="figure line">{value}</th>
              <th className="figure">Change</th>
            </tr>
          </thead>
          <tbody>
            {rowsOf(comparison).map(([title, ours, theirs, difference]) => (
              <tr key={title}>
                <td>{title}</td>
                <td className="figure">{ours}</td>
                <td className="figure">{theirs}</td>
                <td className="figure">{difference}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      {unpaired.length > 0 && (
        <Named
          what="without a pair"
          runs={unpaired.map((run) => ({ ...run, note: `task ${run.taskKey}` }))}
        />
      )}
    </Panel>
  );
}

function Named({
  what,
  runs,
}: {
  what: string;
  runs: { runId: string; value: string; note: string }[];
}): ReactNode {
  return (
    <details>
      <Text component="summary" size="sm" p="sm">
        {counted(runs.length, "run")} {what}
      </Text>
      <ul className="rows">
        {runs.slice(0, MOST_NAMED).map(({ runId, value, note }) => (
          <li key={runId}>
            <Link href={runPath(runId)} className="title line">
              {runId}
            </Link>
            <div className="minor line">
              {value} · {note}
            </div>
          </li>
        ))}
      </ul>
      {runs.length > MOST_NAMED && (
        <Hint>
          <code>onbook eval --json</code> names them all.
        </Hint>
      )}
    </details>
  );
}

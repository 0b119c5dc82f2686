import { Badge, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Shape } from "../api.ts";
import { counted, dollars, duration, percent } from "../format.ts";
import { Panel } from "../parts/frames.tsx";
import { RunList } from "./run-list.tsx";

type Comparison = Shape<"pairedComparison">;
type Row = [title: string, baseline: string, compared: string, difference?: string];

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
  const checks = [
    row("Checks", "checks", String),
    row("Objections", "objections", String),
    row("Calls changed", "changedCalls", String),
    row("Held for checks, in all", "checkSeconds", time),
  ];
  const macro = row("Pass@1, macro", "macro", percent, known(macroDifference, points));
  return [
    row("Runs", "runs", String),
    row("Pass@1, task-weighted", "passAt1", percent, known(difference, points)),
    ...(domains.some(({ domain }) => domain !== null) ? [...byDomain, macro] : []),
    row("Intervention rate", "interventionRate", percent),
    row("Time a run", "seconds", time, known(addedSeconds, added)),
    row("Held by the gateway", "heldSeconds", time),
    ...(baseline.checks + compared.checks > 0 ? checks : []),
    row("Memory cost a run", "memoryUsd", dollars),
    row("Cost per solved task", "usdPerSolved", dollars),
  ];
}

export function Compared({ baseline, comparison }: { baseline: string; comparison: Comparison }): ReactNode {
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
        <RunList
          what="without a pair"
          runs={unpaired.map((run) => ({ ...run, note: `task ${run.taskKey}` }))}
        />
      )}
    </Panel>
  );
}

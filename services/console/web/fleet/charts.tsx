import { CompositeChart, type CompositeChartSeries } from "@mantine/charts";
import type { ReactNode } from "react";
import { type Shape, useApi } from "../api.ts";
import { compact, counted, dollars, duration, number, percent } from "../format.ts";
import { VERDICT_COLORS } from "../parts/badges.tsx";
import { Loaded } from "../parts/frames.tsx";

type Bucket = Shape<"bucket">;
type Measure = Exclude<keyof Bucket, "start">;

const MISSED_CHECKS: CompositeChartSeries = {
  name: "missedChecks",
  label: "missed",
  color: "red.5",
  type: "bar",
};

const ratio = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);
const or = (value: number | null, format: (value: number) => string): string =>
  value === null ? "–" : format(value);

export function Charts({ range }: { range: string }): ReactNode {
  const activity = useApi<{ seconds: number; buckets: Bucket[] }>("/activity", { range }, 5000);
  return (
    <div className="charts">
      <Loaded query={activity}>{(data) => <Cards {...data} />}</Loaded>
    </div>
  );
}

function Cards({ seconds, buckets }: { seconds: number; buckets: Bucket[] }): ReactNode {
  const sum = (measure: Measure): number => buckets.reduce((total, bucket) => total + bucket[measure], 0);
  const when = new Intl.DateTimeFormat([], {
    ...(seconds > 3600 && { month: "short", day: "numeric" }),
    ...(seconds < 86_400 ? { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } : { timeZone: "UTC" }),
  });
  const data = buckets.map((bucket) => ({
    ...bucket,
    time: when.format(new Date(bucket.start)),
    share: ratio(bucket.delivered, bucket.delivered + bucket.expired),
    latency: ratio(bucket.latencyMs, bucket.calls),
    passed: bucket.checks - bucket.objections - bucket.missedChecks,
    usd: bucket.memoryMicroUsd / 1e6,
  }));
  const verdicts = Object.entries(VERDICT_COLORS) as [Measure, string][];
  const settled = sum("delivered") + sum("expired");
  return (
    <>
      <Card
        title="Steps"
        figure={number(sum("steps"))}
        note={`${compact(sum("agentTokens"))} agent tokens`}
        data={data}
        series={[{ name: "steps", color: "blue.5", type: "bar" }]}
      />
      <Card
        title="Verdicts"
        figure={number(verdicts.reduce((total, [verdict]) => total + sum(verdict), 0))}
        note={`${compact(sum("reminded"))} reminded, ${compact(sum("failed"))} failed`}
        data={data}
        series={verdicts
          .filter(([name]) => sum(name) > 0)
          .map(([name, color]) => ({ name, color: `${color}.5`, type: "bar" }))}
      />
      <Card
        title="Reminders delivered"
        figure={or(ratio(sum("delivered"), settled), percent)}
        note={`${compact(sum("delivered"))} delivered, ${compact(sum("expired"))} expired`}
        data={data}
        series={[{ name: "share", label: "delivered", color: "teal.6", type: "line" }]}
        format={percent}
        most={1}
      />
      <Card
        title="Checks"
        figure={number(sum("checks"))}
        note={`${compact(sum("objections"))} objected, ${compact(sum("changedCalls"))} changed`}
        legend={sum("held") > 0 && `held ${duration(sum("heldMs") / sum("held"))} each`}
        data={data}
        series={[
          { name: "passed", label: "no objection", color: "gray.5", type: "bar" },
          { name: "objections", label: "objected", color: "grape.5", type: "bar" },
          ...(sum("missedChecks") > 0 ? [MISSED_CHECKS] : []),
        ]}
      />
      <Card
        title="Review latency"
        figure={or(ratio(sum("latencyMs"), sum("calls")), duration)}
        note={`mean of ${counted(sum("calls"), "review")}`}
        data={data}
        series={[{ name: "latency", label: "mean", color: "grape.5", type: "line" }]}
        format={duration}
      />
      <Card
        title="Memory cost and tokens"
        figure={dollars(sum("memoryMicroUsd") / 1e6)}
        note={
          sum("unpriced") > 0
            ? `and ${counted(sum("unpriced"), "unpriced review")}`
            : `${or(ratio(sum("memoryTokens"), sum("agentTokens")), percent)} of agents' tokens`
        }
        data={data}
        series={[
          { name: "agentTokens", label: "agents", color: "blue.3", type: "bar" },
          { name: "memoryTokens", label: "memory", color: "indigo.6", type: "bar" },
          { name: "usd", label: "US$", color: "orange.5", type: "line", yAxisId: "right" },
        ]}
        format={(value) => (value > 0 && value < 1 ? value.toPrecision(2) : compact(value))}
      />
    </>
  );
}

interface CardProps {
  title: string;
  figure: string;
  note: string;
  /** Words that follow the legend. */
  legend?: string | false;
  data: object[];
  series: CompositeChartSeries[];
  format?(value: number): string;
  /** The top of the scale, where it is fixed. */
  most?: number;
}

function Card({ title, figure, note, legend, data, series, format = compact, most }: CardProps): ReactNode {
  return (
    <section className="panel chart" aria-label={title}>
      <h2>{title}</h2>
      <p>
        <strong>{figure}</strong> {note}
      </p>
      <CompositeChart
        h={104}
        data={data}
        dataKey="time"
        series={series}
        valueFormatter={format}
        curveType="linear"
        connectNulls={false}
        strokeWidth={1.5}
        dotProps={{ r: 2, strokeWidth: 0 }}
        tickLine="none"
        strokeDasharray="none"
        barProps={{ stackId: "all", isAnimationActive: false }}
        lineProps={({ yAxisId }) => ({ isAnimationActive: false, ...(yAxisId && { dot: false }) })}
        xAxisProps={{
          interval: "preserveStartEnd",
          minTickGap: 44,
          height: 18,
          tick: { fontSize: 10, fill: "currentColor" },
        }}
        yAxisProps={{
          width: 42,
          tickCount: 3,
          allowDecimals: most !== undefined,
          domain: [0, most ?? "auto"],
          tick: { fontSize: 10, fill: "currentColor" },
        }}
        tooltipProps={{ wrapperStyle: { zIndex: 5 } }}
        composedChartProps={{ barCategoryGap: "10%", title }}
      />
      <ul className="legend">
        {series.length > 1 &&
          series.map(({ name, label, color }) => (
            <li key={name}>
              <i style={{ background: `var(--mantine-color-${color?.replace(".", "-")})` }} />
              {label ?? name}
            </li>
          ))}
        {legend && <li>{legend}</li>}
      </ul>
    </section>
  );
}

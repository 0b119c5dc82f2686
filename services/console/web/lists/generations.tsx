import { Group, NativeSelect, Stack, Table } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useView } from "../address.ts";
import { type Shape, useApi } from "../api.ts";
import { counted, dollars, number } from "../format.ts";
import { Ago, Heading, Hint, Loaded, Panel } from "../parts/frames.tsx";
import { DifferingRuns } from "./differing-runs.tsx";

const ROWS = {
  covered: "Steps with a verdict",
  reminded: "Reminded",
  silent: "Silent",
  suppressed: "Suppressed",
  skipped: "Skipped",
  failed: "Failed",
  entries: "Entries in banks",
  tokens: "Memory tokens",
};

export function GenerationsPage(): ReactNode {
  const view = useView();
  const list = useApi<{ generations: Shape<"generationSummary">[] }>("/generations", {}, 10_000);
  const names = list.data?.generations.map(({ name }) => name) ?? [];
  const b = view.get("b") ?? names[0];
  return (
    <Stack gap="sm" className="narrow">
      <Heading
        title="Generations"
        about="The same steps, reviewed again under other settings. Only the live generation reaches agents."
      />
      <Panel title="Replays">
        <Loaded query={list}>
          {({ generations }) => (
            <>
              {generations.length === 0 && (
                <Hint>
                  None yet. Make one with <code>onbook replay --into NAME</code>.
                </Hint>
              )}
              <ul className="rows">
                {generations.map(({ name, settings, runs, steps, covered, requestedAt }) => (
                  <li key={name} aria-current={name === b}>
                    <Group gap="xs" wrap="nowrap">
                      <Link href={view.href({ b: name, cursor: null })} className="title line grow">
                        {name}
                      </Link>
                      <span className="minor">
                        <Ago time={requestedAt} />
                      </span>
                    </Group>
                    <div className="minor clamp">
                      {counted(runs, "run")} · {number(covered)} of {counted(steps, "step")} reviewed ·{" "}
                      <span className="mono">{JSON.stringify(settings)}</span>
                    </div>
                  </li>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      </Panel>
      {b && <Comparison a={view.get("a") ?? "live"} b={b} names={["live", ...names]} />}
    </Stack>
  );
}

function Comparison({ a, b, names }: { a: string; b: string; names: string[] }): ReactNode {
  const view = useView();
  const diff = useApi<Shape<"comparison">>("/diff", { a, b, limit: 20, cursor: view.get("cursor") }, 10_000);
  const head = (
    <thead>
      <tr>
        <th>Measure</th>
        <Table.Th w="22%" className="figure line">
          {a}
        </Table.Th>
        <Table.Th w="22%" className="figure line">
          {b}
        </Table.Th>
      </tr>
    </thead>
  );
  const against = (
    <NativeSelect
      size="xs"
      aria-label="Compare with"
      data={names}
      value={a}
      onChange={(event) => view.set({ a: event.currentTarget.value, cursor: null })}
    />
  );
  return (
    <Loaded query={diff}>
      {(found) => (
        <div className="halves">
          <Panel title={`Totals over ${counted(found.runCount, "run")} in both`} aside={against}>
            <Table layout="fixed">
              {head}
              <tbody>
                {(Object.entries(ROWS) as [keyof typeof ROWS, string][]).map(([key, name]) => (
                  <Pair key={key} name={name} a={number(found.a[key])} b={number(found.b[key])} />
                ))}
                <Pair name="Memory cost" a={dollars(found.a.costUsd)} b={dollars(found.b.costUsd)} />
              </tbody>
            </Table>
          </Panel>
          <DifferingRuns comparison={found} />
        </div>
      )}
    </Loaded>
  );
}

function Pair({ name, a, b }: { name: string; a: string; b: string }): ReactNode {
  return (
    <tr>
      <td className="line">{name}</td>
      <td className="figure">{a}</td>
      <td className="figure">{a === b ? b : <strong>{b}</strong>}</td>
    </tr>
  );
}

import { Group, NativeSelect, SegmentedControl, Table, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { SearchIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { runPath, useView } from "../address.ts";
import { type Page, type Shape, useApi } from "../api.ts";
import { dollars, number } from "../format.ts";
import { RunBadges } from "../parts/badges.tsx";
import { Ago, Hint, Loaded, Pager, Panel } from "../parts/frames.tsx";
import { LabelFilter } from "../parts/label-filter.tsx";

const STATES = [
  { value: "all", label: "All" },
  { value: "attention", label: "Attention" },
  { value: "live", label: "Live" },
  { value: "ended", label: "Ended" },
];

const OUTCOMES = [
  { value: "", label: "Any outcome" },
  { value: "passed", label: "Passed" },
  { value: "failed", label: "Failed" },
  { value: "none", label: "No outcome" },
];

export function Runs(): ReactNode {
  const view = useView();
  const filter = { state: view.get("state") ?? "all", search: view.get("search"), label: view.all("label") };
  const page = useApi<Page<"runs", "runSummary">>("/runs", {
    ...filter,
    outcome: view.get("outcome"),
    cursor: view.get("cursor"),
    limit: 20,
  });
  const states = (
    <SegmentedControl
      size="xs"
      aria-label="State"
      data={STATES}
      value={filter.state}
      onChange={(state) => view.set({ state, cursor: null })}
    />
  );
  return (
    <Panel title="Runs" aside={states}>
      <Filters />
      <Loaded query={page}>
        {({ runs, next }) => (
          <>
            {runs.length === 0 ? <Hint>No run matches.</Hint> : <RunTable runs={runs} />}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Filters(): ReactNode {
  const view = useView();
  const search = view.get("search") ?? "";
  const [typed, type] = useState(search);
  useEffect(() => type(search), [search]);
  const applySearch = useDebouncedCallback(
    (text: string) => view.set({ search: text, cursor: null }, { replace: true }),
    200,
  );
  return (
    <Group gap="xs" className="filters" align="flex-start">
      <TextInput
        type="search"
        size="xs"
        flex="1 1 200px"
        aria-label="Search runs"
        placeholder="Words of a task or id"
        leftSection={<SearchIcon size={14} />}
        maxLength={200}
        value={typed}
        onChange={({ currentTarget: { value } }) => {
          type(value);
          applySearch(value);
        }}
      />
      <LabelFilter />
      <NativeSelect
        size="xs"
        aria-label="Outcome"
        data={OUTCOMES}
        value={view.get("outcome") ?? ""}
        onChange={({ target }) => view.set({ outcome: target.value, cursor: null })}
      />
    </Group>
  );
}

function RunTable({ runs }: { runs: Shape<"runSummary">[] }): ReactNode {
  return (
    <Table highlightOnHover layout="fixed">
      <thead>
        <tr>
          <th>Task</th>
          <Table.Th w={124}>State</Table.Th>
          <Table.Th w={60} className="figure wide">
            Steps
          </Table.Th>
          <Table.Th w={86} className="figure wide">
            Reminders
          </Table.Th>
          <Table.Th w={80} className="figure wide">
            Memory
          </Table.Th>
          <Table.Th w={68} className="figure wide">
            Reward
          </Table.Th>
          <Table.Th w={84} className="figure wide">
            Active
          </Table.Th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <Table.Tr key={run.id}>
            <td>
              <Link href={runPath(run.id)} className="title line" title={run.title}>
                {run.title || run.id}
              </Link>
              <div className="line minor">
                {[
                  run.parentId && "↳ sub-agent",
                  run.id,
                  ...Object.entries(run.labels).map((label) => label.join("=")),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </div>
            </td>
            <td>
              <RunBadges run={run} />
            </td>
            <td className="figure wide">{number(run.observed)}</td>
            <td className="figure wide">{number(run.reminded)}</td>
            <td className="figure wide">{dollars(run.memoryCostUsd)}</td>
            <td className="figure wide">{run.reward === null ? "–" : Number(run.reward.toFixed(2))}</td>
            <td className="figure wide minor">
              <Ago time={run.lastAt} />
            </td>
          </Table.Tr>
        ))}
      </tbody>
    </Table>
  );
}

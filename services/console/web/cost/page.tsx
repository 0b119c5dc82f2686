import { Button, Group, NativeSelect, Table, TextInput } from "@mantine/core";
import { DownloadIcon } from "@primer/octicons-react";
import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { type Parameters, runPath, useView, withQuery } from "../address.ts";
import { request, type Shape, useApi } from "../api.ts";
import { counted, dollars, number } from "../format.ts";
import { Failure, Heading, Hint, Loaded, Panel } from "../parts/frames.tsx";
import { LabelFilter } from "../parts/label-filter.tsx";

const GROUPINGS = ["day", "team", "model", "run"];
const COLUMNS: [keyof Shape<"costSums">, string][] = [
  ["agent", "Agent"],
  ["memory", "Memory"],
  ["loops", "On loops"],
  ["repeatedFailures", "On repeated failures"],
];

export function CostPage(): ReactNode {
  const view = useView();
  const by = view.get("by") ?? "day";
  const query = { by, label: view.all("label"), since: view.get("since"), until: view.get("until") };
  const costs = useApi<Shape<"costs">>("/costs", query, 15_000);
  const labels = useApi<{ labels: string[] }>("/labels", {}, 15_000).data?.labels ?? [];
  const groupings = new Set([...GROUPINGS, ...labels.map((pair) => `label:${pair.split("=", 1)[0]}`), by]);
  const download = useMutation({ mutationFn: () => downloadCsv(query) });
  return (
    <>
      <Heading
        title="Cost"
        about="Loops and repeated failures are parts of the agent's cost. Days are in UTC."
      >
        <Button leftSection={<DownloadIcon size={14} />} onClick={() => download.mutate()}>
          Download CSV
        </Button>
      </Heading>
      <Failure error={download.error} />
      <Group gap="xs" mb="sm" align="flex-end">
        <NativeSelect
          size="xs"
          label="Group by"
          data={[...groupings]}
          value={by}
          onChange={(event) => view.set({ by: event.currentTarget.value })}
        />
        <DayInput name="since" label="From" />
        <DayInput name="until" label="To" />
        <LabelFilter label="Labels" />
      </Group>
      <Panel title={`By ${by}`}>
        <Loaded query={costs}>{(report) => <Report by={by} {...report} />}</Loaded>
      </Panel>
    </>
  );
}

function DayInput({ name, label }: { name: string; label: string }): ReactNode {
  const view = useView();
  return (
    <TextInput
      size="xs"
      type="date"
      label={label}
      value={view.get(name) ?? ""}
      onChange={(event) => view.set({ [name]: event.currentTarget.value }, { replace: true })}
    />
  );
}

function Report({ by, groups, total, omitted }: Shape<"costs"> & { by: string }): ReactNode {
  if (groups.length === 0) return <Hint>No model call matches.</Hint>;
  return (
    <>
      <Table.ScrollContainer type="native" minWidth={640} tabIndex={0} role="group" aria-label="Costs">
        <Table>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>{by}</Table.Th>
              {["Agent's calls", ...COLUMNS.map(([, name]) => name)].map((name) => (
                <Table.Th key={name} ta="right">
                  {name}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {groups.map(({ key, ...sums }) => (
              <Row key={JSON.stringify(key)} sums={sums}>
                {by === "run" && key ? <Link href={runPath(key)}>{key}</Link> : (key ?? "(none)")}
              </Row>
            ))}
          </Table.Tbody>
          <Table.Tfoot fw={600}>
            <Row sums={total}>Total</Row>
          </Table.Tfoot>
        </Table>
      </Table.ScrollContainer>
      {omitted > 0 && <Hint>The total and the CSV include {counted(omitted, "more row")}.</Hint>}
    </>
  );
}

function Row({ sums, children }: { sums: Shape<"costSums">; children: ReactNode }): ReactNode {
  return (
    <Table.Tr>
      <Table.Td>{children}</Table.Td>
      <Table.Td ta="right">{number(sums.agent.calls)}</Table.Td>
      {COLUMNS.map(([part]) => {
        const { usd, unpriced } = sums[part];
        const isPartial = usd !== null && unpriced > 0;
        return (
          <Table.Td key={part} ta="right">
            {isPartial && "at least "}
            {dollars(usd)}
            {isPartial && <div className="minor">{counted(unpriced, "call")} unpriced</div>}
          </Table.Td>
        );
      })}
    </Table.Tr>
  );
}

/** A plain link could not carry the token. */
async function downloadCsv(query: Parameters): Promise<void> {
  const csv = await (await request(withQuery("/costs.csv", query))).text();
  // Without a byte order mark, Excel does not read the file as UTF-8.
  const href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "onbook-cost.csv" }).click();
  URL.revokeObjectURL(href);
}

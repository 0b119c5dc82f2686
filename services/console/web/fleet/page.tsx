import { SegmentedControl, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useView } from "../address.ts";
import { type Page, type Shape, useApi } from "../api.ts";
import { counted, number } from "../format.ts";
import { FailureList } from "../lists/failures.tsx";
import { ReminderList } from "../lists/reminders.tsx";
import { Heading, Loaded, Panel } from "../parts/frames.tsx";
import { Arms } from "./arms.tsx";
import { Charts } from "./charts.tsx";
import { Runs } from "./runs.tsx";
import { Welcome } from "./welcome.tsx";

const RANGES = ["15m", "1h", "6h", "24h", "7d", "30d"];

export function FleetPage(): ReactNode {
  const any = useApi<Page<"runs", "runSummary">>("/runs", { limit: 1 });
  return <Loaded query={any}>{({ runs }) => (runs.length === 0 ? <Welcome /> : <Fleet />)}</Loaded>;
}

function Fleet(): ReactNode {
  const view = useView();
  const range = RANGES.find((known) => known === view.get("range")) ?? "1h";
  const readings = useApi<Shape<"health">>("/health").data?.readings;
  const about = readings
    ? `${counted(readings.liveRuns, "live run")}, ${number(readings.attentionRuns)} needing attention`
    : "\u00a0";
  return (
    <>
      <Heading title="Fleet" about={about}>
        <SegmentedControl
          size="xs"
          aria-label="Time range of the charts"
          data={RANGES}
          value={range}
          onChange={(to) => view.set({ range: to })}
        />
      </Heading>
      <div className="fleet">
        <Charts range={range} />
        <Runs />
        <Stack gap="sm" miw={0}>
          <Panel title="Latest reminders" aside={<Link href="/reminders">All reminders</Link>}>
            <ReminderList brief />
          </Panel>
          <Panel title="Recurring failures" aside={<Link href="/failures">All failures</Link>}>
            <FailureList brief />
          </Panel>
          <Arms />
        </Stack>
      </div>
    </>
  );
}

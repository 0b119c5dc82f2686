import { SegmentedControl, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { Shape } from "../api.ts";
import { Loaded } from "../parts/frames.tsx";
import { BankPanel } from "./bank.tsx";
import { RunHeader } from "./header.tsx";
import { useLiveRun, useRunApi } from "./live.ts";
import { Navigator } from "./navigator.tsx";
import { usePlace } from "./place.ts";
import { Timeline } from "./timeline.tsx";

const PANES = [
  { value: "timeline", label: "Timeline" },
  { value: "bank", label: "Bank" },
];

export function RunPage({ id }: { id: string }): ReactNode {
  useLiveRun(id);
  return <Loaded query={useRunApi<Shape<"run">>(id, "")}>{(run) => <Run run={run} />}</Loaded>;
}

function Run({ run }: { run: Shape<"run"> }): ReactNode {
  const place = usePlace(run);
  const outline = useRunApi<Shape<"outline">>(run.id, "/outline", { generation: place.generations[0] });
  const pane = place.view.get("pane") === "bank" ? "bank" : "timeline";
  return (
    <Loaded query={outline}>
      {(found) => (
        <>
          <RunHeader place={place} outline={found} />
          <SegmentedControl
            className="panes"
            fullWidth
            size="xs"
            mb="sm"
            aria-label="Pane"
            data={PANES}
            value={pane}
            onChange={(to) => place.view.set({ pane: to })}
          />
          <div className="run" data-pane={pane}>
            <Stack gap="xs" miw={0} className="timeline-pane">
              <Navigator place={place} outline={found} />
              <Timeline place={place} outline={found} />
            </Stack>
            <BankPanel place={place} />
          </div>
        </>
      )}
    </Loaded>
  );
}

import { Autocomplete, Button, Group, SegmentedControl, Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { HttpError, mayAct, ownTeam, type Shape, useApi } from "../api.ts";
import { counted, number } from "../format.ts";
import { ModeBadge } from "../parts/badges.tsx";
import { Confirm } from "../parts/confirm.tsx";
import { Failure, Heading, Hint, Loaded, Panel } from "../parts/frames.tsx";
import { PastSwitches } from "./past-switches.tsx";

type Mode = Shape<"mode">;
type Switch = { label: string | null; mode: Mode | null; team?: string };

const MEANINGS: Record<Mode, string> = {
  on: "Steps are reviewed, and reminders go into agents' calls.",
  shadow: "Steps are reviewed and paid for, but no new reminder reaches an agent.",
  off: "Calls pass through the gateway unseen. Nothing is logged or reviewed.",
};
const MODES = Object.keys(MEANINGS) as Mode[];

export function ModesPage(): ReactNode {
  const modes = useApi<Shape<"modes">>("/modes");
  const [asked, ask] = useState<Switch | null>(null);
  const team = ownTeam();
  return (
    <div className="narrow">
      <Heading
        title="Modes"
        about={
          team
            ? "These switches reach only your team's runs, and cannot undo a quieter mode that the fleet's operators have set."
            : "A label's mode overrides the fleet's. Where a run has several such labels, the quietest wins."
        }
      />
      <Loaded query={modes}>
        {({ fleet, labels, teams }) => (
          <Stack gap="sm">
            <Panel title={team ? `Team ${team}` : "The fleet"}>
              <ul className="rows">
                <Row label={null} mode={fleet} ask={ask} />
              </ul>
            </Panel>
            <Panel title="Labels">
              {labels.length === 0 && <Hint>Every label follows the fleet.</Hint>}
              <ul className="rows">
                {labels.map((own) => (
                  <Row key={own.label} {...own} ask={ask} />
                ))}
              </ul>
              {mayAct() && <NewSwitch ask={ask} />}
            </Panel>
            {teams && <TeamSwitches switches={teams} ask={ask} />}
            <PastSwitches />
          </Stack>
        )}
      </Loaded>
      {asked && <ConfirmSwitch asked={asked} fleet={modes.data?.fleet ?? "on"} onClose={() => ask(null)} />}
    </div>
  );
}

function TeamSwitches({
  switches,
  ask,
}: {
  switches: NonNullable<Shape<"modes">["teams"]>;
  ask(to: Switch): void;
}): ReactNode {
  return (
    <Panel title="Teams' own switches">
      <ul className="rows">
        {switches.map(({ team, label, mode }) => (
          <li key={`${team} ${label}`}>
            <Group justify="space-between" gap="xs">
              <Group gap="xs">
                <span className="title">{label ? `${team}: ${label}` : team}</span>
                <ModeBadge mode={mode} />
              </Group>
              {mayAct() && <Button onClick={() => ask({ team, label, mode: null })}>Follow the fleet</Button>}
            </Group>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function useMatches(label: string | null): UseQueryResult<Shape<"modeMatches">> {
  return useApi("/modes/matches", { label }, 15_000);
}

function describeMatches({ runs, liveRuns }: Shape<"modeMatches">): string {
  return runs === 0 ? "Matches no run so far." : `Matches ${counted(runs, "run")}, ${number(liveRuns)} live.`;
}

function ConfirmSwitch({
  asked,
  fleet,
  onClose,
}: {
  asked: Switch;
  fleet: Mode;
  onClose(): void;
}): ReactNode {
  const { data: matches, error } = useMatches(asked.label);
  const label = matches?.label ?? asked.label;
  // A switch can be made while the tables are out of reach, and a bad one can be removed.
  const refusal = asked.mode !== null && error instanceof HttpError && error.status === 400 ? error : null;
  return (
    <Confirm
      title={
        asked.mode
          ? `Switch ${label ?? (ownTeam() ? "the whole team" : "the whole fleet")} to ${asked.mode}?`
          : `Let ${label ?? `team ${asked.team}`} follow the fleet?`
      }
      verb="Switch"
      danger={asked.mode === "off"}
      disabled={refusal !== null}
      act={() => ({ path: "/modes", body: asked })}
      onClose={onClose}
    >
      {MEANINGS[asked.mode ?? fleet]} Gateways follow within a few seconds.
      {matches && label && !asked.team && (
        <p>
          <strong>{describeMatches(matches)}</strong>
          {matches.runs === 0 && " Only labels that agents send count, and case matters."}
        </p>
      )}
      <Failure error={refusal} />
    </Confirm>
  );
}

function Matches({ label }: { label: string }): ReactNode {
  const { data, error } = useMatches(label);
  // 0.1.0 stored labels with spaces, which no gateway matches.
  if (data && data.label !== label) return "Matches no run, as it has stray spaces.";
  return data ? describeMatches(data) : error?.message;
}

function Row({ label, mode, ask }: { label: string | null; mode: Mode; ask(to: Switch): void }): ReactNode {
  return (
    <li>
      <Group justify="space-between" gap="xs">
        <div>
          <Group gap="xs">
            <span className="title">{label ?? "Every run"}</span>
            <ModeBadge mode={mode} />
          </Group>
          <div className="minor">
            {MEANINGS[mode]} {label && <Matches label={label} />}
          </div>
        </div>
        {mayAct() && (
          <Group gap={6}>
            {MODES.filter((other) => other !== mode).map((other) => (
              <Button key={other} onClick={() => ask({ label, mode: other })}>
                Switch to {other}
              </Button>
            ))}
            {label && <Button onClick={() => ask({ label, mode: null })}>Follow the fleet</Button>}
          </Group>
        )}
      </Group>
    </li>
  );
}

function NewSwitch({ ask }: { ask(to: Switch): void }): ReactNode {
  // A coach gives a run its arm, so a gateway cannot switch by it.
  const known = useApi<{ labels: string[] }>("/labels", {}, 15_000).data?.labels.filter(
    (found) => !found.startsWith("arm="),
  );
  const [label, setLabel] = useState("");
  const [mode, setMode] = useState<Mode>("shadow");
  return (
    <form
      className="foot"
      onSubmit={(event) => {
        event.preventDefault();
        ask({ label, mode });
      }}
    >
      <Group gap="xs">
        <Autocomplete
          size="xs"
          flex="1 1 200px"
          aria-label="Label"
          placeholder="key=value"
          data={known}
          limit={12}
          value={label}
          onChange={setLabel}
        />
        <SegmentedControl size="xs" aria-label="Mode" data={MODES} value={mode} onChange={setMode} />
        <Button type="submit" disabled={label.trim() === ""}>
          Switch this label
        </Button>
      </Group>
    </form>
  );
}

import { Alert, Badge, Group, Progress, Stack, Table } from "@mantine/core";
import { AlertIcon, CheckCircleIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { ownTeam, type Shape, useApi, useInfo } from "../api.ts";
import { compact, counted, dollars, duration, number } from "../format.ts";
import { Ago, Heading, Hint, Loaded, Panel } from "../parts/frames.tsx";
import { DeadLetters } from "./dead-letters.tsx";
import { Models } from "./models.tsx";

type Readings = Shape<"readings">;

export function HealthPage(): ReactNode {
  const health = useApi<Shape<"health">>("/health");
  const about = (
    <>
      Onbook {useInfo().data?.version} · <a href="/metrics">Metrics</a> ·{" "}
      <a href="/api/openapi.json">OpenAPI</a>
    </>
  );
  return (
    <>
      <Heading title="Health" about={about} />
      <Loaded query={health}>
        {({ problems, readings }) => (
          <Stack gap="sm">
            {problems.length === 0 && (
              <Alert role="status" color="teal" icon={<CheckCircleIcon />} title="No problem found" p="sm" />
            )}
            {problems
              .filter((problem) => problem.level === "warning")
              .map(({ message, fix }) => (
                <Alert key={message} role="status" color="orange" icon={<AlertIcon />} title={message} p="sm">
                  {fix}
                </Alert>
              ))}
            {readings && (
              <div className="halves">
                <Lag {...readings} />
                <Stack gap="sm" miw={0}>
                  <Models {...readings} />
                  <Budget {...readings} />
                  <Coaches {...readings} />
                  {!ownTeam() && <Gateways {...readings} />}
                </Stack>
              </div>
            )}
            <DeadLetters />
          </Stack>
        )}
      </Loaded>
    </>
  );
}

function Lag({ lag, reviews }: Readings): ReactNode {
  const rows = [
    {
      consumer: "coach",
      topic: "steps of live runs",
      records: reviews.waitingSteps,
      seconds: reviews.seconds,
    },
    { consumer: "coach", topic: "imports and replays", records: reviews.backlogSteps, seconds: null },
    ...lag,
  ];
  return (
    <Panel title="Consumer lag">
      <Table>
        <thead>
          <tr>
            <th>Consumer</th>
            <th>Reads</th>
            <th className="figure">Waiting</th>
            <th className="figure">Behind</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ consumer, topic, records, seconds }) => (
            <tr key={consumer + topic}>
              <td>{consumer}</td>
              <td>{topic}</td>
              <td className="figure">{number(records)}</td>
              <td className="figure">
                {seconds === null ? "–" : seconds < 120 ? `${number(seconds)} s` : duration(seconds * 1000)}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}

function Budget({ budget: { spent, limit } }: Readings): ReactNode {
  const units = [
    ["tokens", "Tokens", compact],
    ["usd", "Cost", dollars],
  ] as const;
  return (
    <Panel title="Today's budget" aside={<span className="minor">renewed at midnight UTC</span>}>
      <Stack gap="xs" p="sm">
        {units.map(([unit, name, format]) => {
          const used = limit ? (limit[unit] > 0 ? spent[unit] / limit[unit] : 1) : 0;
          return (
            <div key={unit}>
              <Group justify="space-between">
                {name}
                <span>
                  {format(spent[unit])} {limit && <span className="minor">of {format(limit[unit])}</span>}
                </span>
              </Group>
              <Progress
                value={used * 100}
                color={used >= 0.8 ? "orange" : undefined}
                aria-label={name}
                mt={2}
              />
            </div>
          );
        })}
      </Stack>
    </Panel>
  );
}

function Coaches({ coaches }: Readings): ReactNode {
  return (
    <Panel title="Coaches">
      {coaches.length === 0 && <Hint>None is running.</Hint>}
      <ul className="rows">
        {coaches.map(({ description, partitions, inFlight, waiting }, index) => (
          <li key={index}>
            {counted(partitions.length, "partition")} · {counted(inFlight, "review")} in flight ·{" "}
            {number(waiting)} waiting
            <div className="minor prose">{description.join("\n")}</div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Gateways({ gateways }: Readings): ReactNode {
  return (
    <Panel title="Gateways">
      {gateways.length === 0 && <Hint>None has reported lately.</Hint>}
      <ul className="rows">
        {gateways.map(({ id, running, spoolEvents, spoolBytes, droppedEvents, seenAt }) => (
          <li key={id}>
            <Group gap="xs" wrap="nowrap">
              <span className="line grow mono">{id}</span>
              <Badge color={running ? "teal" : "orange"}>
                {running ? (
                  "running"
                ) : (
                  <>
                    last seen <Ago time={seenAt} />
                  </>
                )}
              </Badge>
            </Group>
            <div className="minor">
              Spool: {counted(spoolEvents, "event")}, {compact(spoolBytes)} bytes · {number(droppedEvents)}{" "}
              dropped
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

import { Badge, Button, Group, NativeSelect } from "@mantine/core";
import { MuteIcon, UnmuteIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath, withQuery } from "../address.ts";
import { mayAct, type Shape, useAct } from "../api.ts";
import { compact, counted, dollars, duration, number } from "../format.ts";
import { RunBadges } from "../parts/badges.tsx";
import { Ago, Failure, Heading } from "../parts/frames.tsx";
import { OperatorActions } from "./operator-actions.tsx";
import type { Place } from "./place.ts";
import { StopButton, StopNotice } from "./stop.tsx";
import { SubAgents } from "./sub-agents.tsx";

export function RunHeader({ place, outline }: { place: Place; outline: Shape<"outline"> }): ReactNode {
  const { run } = place;
  const mute = useAct();
  const about = (
    <Group gap={6} mt={4}>
      <RunBadges run={run} />
      <span className="mono minor">{run.id}</span>
      {run.team && <Badge color="gray">team {run.team}</Badge>}
      {Object.entries(run.labels).map(([key, value]) => (
        <Link key={key} href={withQuery("/", { label: `${key}=${value}` })} className="bare">
          <Badge variant="default" fw={400} maw={260}>
            {key}={value}
          </Badge>
        </Link>
      ))}
      {run.parentId && <Link href={runPath(run.parentId)}>Sub-agent of {run.parentId}</Link>}
      {run.forkedFromRun && <Link href={runPath(run.forkedFromRun)}>Fork of {run.forkedFromRun}</Link>}
    </Group>
  );
  const agentTokens = run.inputTokens + run.outputTokens;
  const lasted = Date.parse(run.lastAt) - Date.parse(run.startedAt);
  const facts: [string, ReactNode][] = [
    ["Steps", number(run.observed)],
    ["Model replies", run.steps !== run.observed && number(run.steps)],
    ["With a failure", number(run.failures)],
    ["Reminders", number(run.reminded)],
    [
      "Checks",
      outline.checks > 0 && `${number(outline.checks)} · ${counted(outline.objections.length, "objection")}`,
    ],
    ["Memory", `${dollars(run.memoryCostUsd)} · ${compact(run.memoryTokens)} tokens`],
    [
      "Agent",
      agentTokens > 0 &&
        `${run.costUsd === null ? "" : `${dollars(run.costUsd)} · `}${compact(agentTokens)} tokens`,
    ],
    ["Model", run.model],
    ["Reward", run.reward !== null && String(Number(run.reward.toFixed(2)))],
    ["Started", <Ago key="started" time={run.startedAt} />],
    ["Duration", lasted >= 1000 && duration(lasted)],
  ];
  return (
    <>
      <Heading title={run.title || run.id} about={about}>
        <Group gap="xs">
          {run.generations.length > 1 && <Generations place={place} />}
          {mayAct() && !run.imported && (
            <Button
              leftSection={run.muted ? <UnmuteIcon size={14} /> : <MuteIcon size={14} />}
              onClick={() => mute.mutate({ path: `${runPath(run.id)}/mute`, body: { muted: !run.muted } })}
            >
              {run.muted ? "Unmute" : "Mute"}
            </Button>
          )}
          {mayAct() && !run.imported && <StopButton runId={run.id} />}
        </Group>
      </Heading>
      <StopNotice runId={run.id} />
      <Failure error={mute.error} />
      <div className="panel about">
        <dl>
          {facts.map(
            ([name, value]) =>
              value && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{value}</dd>
                </div>
              ),
          )}
        </dl>
        {run.task && <Fold name="Task" text={run.task} />}
        {run.policy && <Fold name="Policy" text={run.policy} />}
        <OperatorActions runId={run.id} />
        {outline.subAgents.length > 0 && (
          <details>
            <summary>
              <span className="title">{counted(outline.subAgents.length, "sub-agent")}</span>
            </summary>
            <SubAgents all={outline.subAgents} parentId={run.id} />
          </details>
        )}
      </div>
    </>
  );
}

function Fold({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <details>
      <summary className="line">
        <span className="title">{name}</span> <span className="minor">{text.slice(0, 300)}</span>
      </summary>
      <div className="prose">{text}</div>
    </details>
  );
}

function Generations({ place: { run, view, generations } }: { place: Place }): ReactNode {
  const others = run.generations.filter((name) => name !== generations[0]);
  return (
    <>
      <NativeSelect
        size="xs"
        aria-label="Generation"
        data={run.generations.map((value) => ({ value, label: `Generation: ${value}` }))}
        value={generations[0]}
        onChange={(event) =>
          view.set({ generation: event.currentTarget.value, entry: null }, { replace: true })
        }
      />
      <NativeSelect
        size="xs"
        aria-label="Compare with"
        data={[
          { value: "", label: "No comparison" },
          ...others.map((value) => ({ value, label: `Compare with ${value}` })),
        ]}
        value={generations[1] ?? ""}
        onChange={(event) => view.set({ compare: event.currentTarget.value }, { replace: true })}
      />
    </>
  );
}

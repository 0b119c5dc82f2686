import { Badge, Button, Group } from "@mantine/core";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { runPath } from "../address.ts";
import { request, type Shape } from "../api.ts";
import { trialOf } from "./words.ts";

type Trial = Shape<"lessonTrial">;

/** A trial reads many steps, so it is asked for once, and again only if the lesson's scope changes. */
export function useTrial({ id, agentKind }: Shape<"lesson">): UseQueryResult<Trial> {
  return useQuery({
    queryKey: ["trial", id, agentKind],
    queryFn: async ({ signal }) => (await request(`/lessons/${id}/trial`, { signal })).json(),
    staleTime: "static",
  });
}

export function TrialSummary({
  trial,
}: {
  trial: { data?: Trial | undefined; error: Error | null };
}): ReactNode {
  if (trial.error) return <div className="minor">{trial.error.message}</div>;
  return <div className="minor">{trial.data ? trialOf(trial.data) : "Trying it on past runs…"}</div>;
}

const FIRST_PLACES = 5;

export function TrialPlaces({ places }: Trial): ReactNode {
  const [showsAll, showAll] = useState(false);
  const shown = showsAll ? places : places.slice(0, FIRST_PLACES);
  return (
    <ul className="rows" aria-label="Where it would have spoken">
      {shown.map(({ runId, title, reward, step, call }) => (
        <li key={runId}>
          <Group gap="xs" wrap="nowrap">
            <Link href={runPath(runId, { step })} className="line grow">
              {title || runId}
            </Link>
            {reward !== null && (
              <Badge color={reward >= 1 ? "teal" : "gray"}>{reward >= 1 ? "passed" : "failed"}</Badge>
            )}
            <span className="minor">step {step}</span>
          </Group>
          <div className="line mono minor">{call || "(the task)"}</div>
        </li>
      ))}
      {shown.length < places.length && (
        <li>
          <Button onClick={() => showAll(true)}>Show {places.length - shown.length} more</Button>
        </li>
      )}
    </ul>
  );
}

import type { ReactNode } from "react";
import { runPath } from "../address.ts";
import { type Shape, useApi } from "../api.ts";
import { Ago } from "../parts/frames.tsx";

type Action = Shape<"operatorAction">;

function describe({ operator, action, subject }: Action): string {
  const deeds: Record<Action["action"], string> = {
    muted: "muted the run",
    unmuted: "unmuted the run",
    stopped: "stopped the run",
    resumed: "let the run go on",
    "added-entry": "added an entry",
    "deleted-entry": `deleted the entry ${subject}`,
    "rated-helpful": "rated a reminder helpful",
    "rated-unhelpful": "rated a reminder not helpful",
    replayed: `replayed the run into ${subject}`,
  };
  return `${operator} ${deeds[action]}`;
}

/** Who did what to the run. Closed, it shows the latest action. */
export function OperatorActions({ runId }: { runId: string }): ReactNode {
  const { data, isPlaceholderData } = useApi<{ actions: Action[] }>(`${runPath(runId)}/actions`);
  const [latest] = data?.actions ?? [];
  if (!latest || isPlaceholderData) return null;
  return (
    <details>
      <summary className="line">
        <span className="title">Operators</span> <span className="minor">{describe(latest)}</span>
      </summary>
      <ul className="rows">
        {data?.actions.map((action, index) => (
          <li key={index}>
            {describe(action)}{" "}
            <span className="minor">
              <Ago time={action.at} />
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

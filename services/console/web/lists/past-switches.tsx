import type { ReactNode } from "react";
import { type Shape, useApi } from "../api.ts";
import { Ago, Panel } from "../parts/frames.tsx";

function describe({ operator, team, label, mode }: Shape<"pastSwitch">): string {
  const runs = [label, team && `team ${team}`].filter(Boolean).join(" in ") || "the fleet";
  const change = mode ? `Switched ${runs} to ${mode}` : `Removed the switch of ${runs}`;
  return operator ? `${change}, by ${operator}` : change;
}

export function PastSwitches(): ReactNode {
  const switches = useApi<{ switches: Shape<"pastSwitch">[] }>("/modes/history", { limit: 10 }).data
    ?.switches;
  if (!switches?.length) return null;
  return (
    <Panel title="Latest switches">
      <ol className="rows">
        {switches.map((past, index) => (
          <li key={index}>
            {describe(past)}{" "}
            <span className="minor">
              <Ago time={past.at} />
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

import { Progress, Table } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useView } from "../address.ts";
import { type Shape, useApi } from "../api.ts";
import { counted, dollars, number } from "../format.ts";
import { Hint, Loaded, Panel } from "../parts/frames.tsx";

export function Arms(): ReactNode {
  const view = useView();
  const outcomes = useApi<Shape<"outcomes">>("/arms", { label: view.all("label") }, 15_000);
  const leftOut = outcomes.data?.leftOut ?? [];
  return (
    <Panel title="Outcomes by arm" aside={<span className="minor">newest 1,000 at most</span>}>
      <Loaded query={outcomes}>
        {({ arms }) =>
          arms.length === 0 ? (
            <Hint>
              {leftOut.length === 0
                ? "No run has reported an outcome."
                : "No run with an outcome received its arm."}
            </Hint>
          ) : (
            <Table>
              <thead>
                <tr>
                  <th>Arm</th>
                  <th className="figure">Runs</th>
                  <th>Mean reward</th>
                  <th className="figure">Memory a run</th>
                </tr>
              </thead>
              <tbody>
                {arms.map(({ arm, runs, meanReward, meanMemoryCostUsd }) => (
                  <tr key={arm}>
                    <td>
                      {arm === null ? (
                        "none"
                      ) : (
                        <Link href={view.href({ label: `arm=${arm}`, cursor: null })}>{arm}</Link>
                      )}
                    </td>
                    <td className="figure">{number(runs)}</td>
                    <td>
                      {meanReward.toFixed(2)}
                      <Progress value={meanReward * 100} size={4} aria-label="Mean reward" />
                    </td>
                    <td className="figure">{dollars(meanMemoryCostUsd)}</td>
                  </tr>
                ))}
              </tbody>
            </Table>
          )
        }
      </Loaded>
      {leftOut.length > 0 && (
        <p className="foot minor">
          Left out, as their agents did not receive the arm:{" "}
          {leftOut.map(({ reason, runs }) => `${counted(runs, "run")} (${reason})`).join(", ")}.
        </p>
      )}
    </Panel>
  );
}

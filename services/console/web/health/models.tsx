import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import type { Shape } from "../api.ts";
import { Ago, Hint, Panel } from "../parts/frames.tsx";

export function Models({ models }: Shape<"readings">): ReactNode {
  return (
    <Panel title="Memory models">
      {models.length === 0 && <Hint>No live run has called for a review lately.</Hint>}
      <ul className="rows">
        {models.map(({ model, reviewedAt, failure }) => {
          const at = failure?.at ?? reviewedAt;
          return (
            <li key={model}>
              <Group gap="xs" wrap="nowrap">
                <span className="line grow mono">{model}</span>
                <span className="minor">{at && <Ago time={at} />}</span>
                <Badge color={failure ? "red" : "teal"}>{failure?.reasonCode ?? "working"}</Badge>
              </Group>
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}

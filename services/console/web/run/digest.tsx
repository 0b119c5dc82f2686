import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Shape } from "../api.ts";
import { number } from "../format.ts";
import { Excerpt } from "../parts/excerpt.tsx";
import { useRunApi } from "./live.ts";
import type { Place } from "./place.ts";

/** A long run's old steps, as the memory agent reads them. Most runs have none, and show nothing. */
export function Digest({ generation, place }: { generation: string; place: Place }): ReactNode {
  const { data } = useRunApi<{ sections: Shape<"digestSection">[] }>(place.run.id, "/digest", {
    generation,
    at: place.at,
  });
  const sections = data?.sections ?? [];
  if (sections.length === 0) return null;
  return (
    <>
      <h3 className="label">Digest of old steps, never shown to the agent</h3>
      <ul aria-label="Digest">
        {sections.map(({ layer, firstStep, lastStep, content, reason }) => (
          <li key={firstStep} className="entry">
            <Excerpt text={content} />
            <Group gap={4} mt={4} className="minor">
              <Link
                className="chip"
                href={place.view.href({ step: firstStep, at: place.at ?? "now", pane: null })}
              >
                steps {number(firstStep)} to {number(lastStep)}
              </Link>
              layer {layer}
              {reason && <Badge color="orange">extract</Badge>}
              {reason}
            </Group>
          </li>
        ))}
      </ul>
    </>
  );
}

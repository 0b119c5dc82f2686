import { ActionIcon, Badge, Group } from "@mantine/core";
import { toPathSegment } from "@onbook/service/path-segment";
import { TrashIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { runPath, useLinksFollowed } from "../address.ts";
import type { Shape } from "../api.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import type { Place } from "./place.ts";

const SOURCES = { operator: "added by an operator", fork: "copied at the fork" };

export function Entry({
  entry,
  editable,
  note,
  place,
}: {
  entry: Shape<"entry">;
  editable: boolean;
  /** Says that it has left the bank, or is about to. */
  note?: string;
  place: Place;
}): ReactNode {
  const [deleting, setDeleting] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  const chosen = entry.id === place.entry;
  const sought = chosen && place.view.get("pane") === "bank";
  const linksFollowed = useLinksFollowed();
  useEffect(() => {
    if (sought) row.current?.focus();
  }, [sought, linksFollowed]);

  // The bank stays as it is, so that the entry can be read beside its evidence.
  const hrefOf = (step: number): string =>
    place.view.href({ step, at: place.at ?? "now", entry: entry.id, pane: null });
  const steps = entry.cites.length > 0 || entry.actor !== "agent" ? entry.cites : [entry.step];
  return (
    <li
      className="entry"
      ref={row}
      tabIndex={-1}
      aria-current={chosen}
      data-new={entry.step === place.at || undefined}
    >
      <Excerpt text={entry.content} />
      <Group gap={4} wrap="nowrap" align="flex-start" mt={4}>
        <Group gap={4} className="minor grow">
          {note && <Badge color="orange">{note}</Badge>}
          <span className="mono">{entry.id}</span> ·{" "}
          {entry.actor === "agent" ? entry.basis : SOURCES[entry.actor]}
          {steps.length > 0 && (entry.cites.length > 0 ? " at" : ", saved at")}
          {[...new Set(steps)].map((step) => (
            <Link key={step} className="chip" href={hrefOf(step)}>
              step {step}
            </Link>
          ))}
        </Group>
        {editable && !note && (
          <ActionIcon
            size={24}
            variant="subtle"
            color="gray"
            aria-label={`Delete entry ${entry.id}`}
            onClick={() => setDeleting(true)}
          >
            <TrashIcon size={14} />
          </ActionIcon>
        )}
      </Group>
      {deleting && (
        <Confirm
          title="Delete this entry?"
          verb="Delete"
          danger
          act={() => ({
            method: "DELETE",
            path: `${runPath(place.run.id)}/entries/${toPathSegment(entry.id)}`,
          })}
          onClose={() => setDeleting(false)}
        >
          <Excerpt text={entry.content} />
          <span className="minor">
            It leaves the bank once a review in flight has landed. Earlier steps still show it.
          </span>
        </Confirm>
      )}
    </li>
  );
}

import { Button, Group, Slider } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { toPathSegment } from "@onbook/service/path-segment";
import { PlusIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useState } from "react";
import { mayAct, type Shape } from "../api.ts";
import { number } from "../format.ts";
import { Excerpt } from "../parts/excerpt.tsx";
import { Hint, Loaded, Panel } from "../parts/frames.tsx";
import { AddEntry, PendingEntries, useOperatorEdits } from "./add-entry.tsx";
import { Digest } from "./digest.tsx";
import { Entry } from "./entry.tsx";
import { useRunApi } from "./live.ts";
import type { Place } from "./place.ts";

const KINDS = [
  ["knowledge", "Knowledge"],
  ["procedural", "Procedures"],
] as const;

export function BankPanel({ place }: { place: Place }): ReactNode {
  const { run, at, view, generations } = place;
  const [adding, setAdding] = useState(false);
  const { pendingEntries, deleting, remember } = useOperatorEdits(run.id);
  const controls = (
    <Group gap={6}>
      {at !== undefined && (
        <Button size="compact-xs" onClick={() => view.set({ at: "now", entry: null }, { replace: true })}>
          Latest
        </Button>
      )}
      {mayAct() && generations.includes("live") && (
        <Button size="compact-xs" leftSection={<PlusIcon size={12} />} onClick={() => setAdding(true)}>
          Add entry
        </Button>
      )}
    </Group>
  );
  return (
    <div className="bank-pane">
      <Panel title={at === undefined ? "Bank" : `Bank at step ${number(at)}`} aside={controls}>
        {run.observed > 1 && <StepSlider place={place} />}
        <PendingEntries entries={pendingEntries} />
        <div className="banks">
          {generations.map((generation) => (
            <Bank key={generation} generation={generation} deleting={deleting} place={place} />
          ))}
        </div>
      </Panel>
      {adding && <AddEntry place={place} onUnprojected={remember} onClose={() => setAdding(false)} />}
    </div>
  );
}

function StepSlider({ place: { run, at, view } }: { place: Place }): ReactNode {
  const shown = at ?? run.observed;
  const [value, setValue] = useState(shown);
  useEffect(() => setValue(shown), [shown]);
  const show = useDebouncedCallback(
    (step: number) => view.set({ step, at: null, entry: null }, { replace: true }),
    120,
  );
  return (
    <Group gap="xs" wrap="nowrap" className="filters minor">
      1
      <Slider
        flex={1}
        size="sm"
        thumbLabel="Step at which the bank is shown"
        min={1}
        max={run.observed}
        value={value}
        onChange={(step) => {
          setValue(step);
          show(step);
        }}
      />
      {number(run.observed)}
    </Group>
  );
}

function Bank({
  generation,
  deleting,
  place,
}: {
  generation: string;
  deleting: string[];
  place: Place;
}): ReactNode {
  const bank = useRunApi<Shape<"bank">>(place.run.id, "/bank", { generation, at: place.at });
  const editable =
    mayAct() && generation === "live" && (place.at ?? place.run.observed) === place.run.observed;
  return (
    <Loaded query={bank}>
      {(found) => (
        <div>
          {place.generations.length > 1 && <h3 className="generation">Generation {generation}</h3>}
          {place.entry &&
            !bank.isPlaceholderData &&
            ![...found.knowledge, ...found.procedural].some(({ id }) => id === place.entry) && (
              <DeletedEntry id={place.entry} generation={generation} place={place} />
            )}
          {found.status === "" && found.knowledge.length + found.procedural.length === 0 && (
            <Hint>The bank is empty.</Hint>
          )}
          {found.status && (
            <>
              <h3 className="label">Status, never shown to the agent</h3>
              <div className="entry">
                <Excerpt text={found.status} />
              </div>
            </>
          )}
          {KINDS.map(
            ([kind, name]) =>
              found[kind].length > 0 && (
                <div key={kind}>
                  <h3 className="label">
                    {name} · {found[kind].length}
                  </h3>
                  <ul aria-label={name}>
                    {found[kind].map((entry) => (
                      <Entry
                        key={entry.id}
                        entry={entry}
                        editable={editable}
                        note={
                          generation === "live" && deleting.includes(entry.id)
                            ? "deletion pending"
                            : undefined
                        }
                        place={place}
                      />
                    ))}
                  </ul>
                </div>
              ),
          )}
          <Digest generation={generation} place={place} />
        </div>
      )}
    </Loaded>
  );
}

/** The entry that a link leads to, where it has been deleted by the step shown. */
function DeletedEntry({
  id,
  generation,
  place,
}: {
  id: string;
  generation: string;
  place: Place;
}): ReactNode {
  const path = `/entries/${toPathSegment(id)}`;
  const { data: entry } = useRunApi<Shape<"entry">>(place.run.id, path, { generation, at: place.at });
  if (entry?.id !== id) return null;
  return (
    <>
      <h3 className="label">No longer in the bank</h3>
      <ul aria-label="No longer in the bank">
        <Entry entry={entry} editable={false} note="deleted" place={place} />
      </ul>
    </>
  );
}

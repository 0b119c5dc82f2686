import { Button, Group, Radio, Slider, Textarea } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { PlusIcon } from "@primer/octicons-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { runPath } from "../address.ts";
import { mayAct, type Shape } from "../api.ts";
import { number } from "../format.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { Hint, Loaded, Panel } from "../parts/frames.tsx";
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
  const now = view.href({ at: "now", entry: null });
  const controls = (
    <Group gap={6}>
      {at !== undefined && (
        <Button size="compact-xs" component={Link} href={now}>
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
        <div className="banks">
          {generations.map((generation) => (
            <Bank key={generation} generation={generation} place={place} />
          ))}
        </div>
      </Panel>
      {adding && <AddEntry runId={run.id} onClose={() => setAdding(false)} />}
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

function Bank({ generation, place }: { generation: string; place: Place }): ReactNode {
  const bank = useRunApi<Shape<"bank">>(place.run.id, "/bank", { generation, at: place.at });
  const editable =
    mayAct() && generation === "live" && (place.at ?? place.run.observed) === place.run.observed;
  return (
    <Loaded query={bank}>
      {(found) => (
        <div>
          {place.generations.length > 1 && <h3 className="generation">Generation {generation}</h3>}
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
                      <Entry key={entry.id} entry={entry} editable={editable} place={place} />
                    ))}
                  </ul>
                </div>
              ),
          )}
        </div>
      )}
    </Loaded>
  );
}

function AddEntry({ runId, onClose }: { runId: string; onClose(): void }): ReactNode {
  const [kind, setKind] = useState("knowledge");
  const [content, setContent] = useState("");
  return (
    <Confirm
      title="Add an entry"
      verb="Add"
      act={() => ({ path: `${runPath(runId)}/entries`, body: { kind, content } })}
      onClose={onClose}
    >
      <Radio.Group label="Kind" value={kind} onChange={setKind}>
        <Group mt={4}>
          <Radio value="knowledge" label="A requirement or fact" />
          <Radio value="procedural" label="Something tried" />
        </Group>
      </Radio.Group>
      <Textarea
        label="Text"
        description="It joins the latest bank once a review in flight has landed. The memory agent decides when to bring it up."
        required
        data-autofocus
        rows={4}
        maxLength={4000}
        value={content}
        onChange={(event) => setContent(event.currentTarget.value)}
      />
    </Confirm>
  );
}

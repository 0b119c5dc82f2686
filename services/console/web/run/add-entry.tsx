import { Badge, Group, Radio, Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { runPath } from "../address.ts";
import type { Shape } from "../api.ts";
import { Confirm } from "../parts/confirm.tsx";
import { Excerpt } from "../parts/excerpt.tsx";
import { useRunApi } from "./live.ts";
import type { Place } from "./place.ts";

interface OperatorEdits {
  /** The texts of the entries that are not in the bank yet. */
  pendingEntries: string[];
  /** The ids of the entries that are about to leave it. */
  deleting: string[];
  /** Notes an entry that is in the log, and that the tables do not show yet. */
  remember(content: string): void;
}

/** What operators have asked for, and the coach has not applied yet. */
export function useOperatorEdits(runId: string): OperatorEdits {
  const outline = useRunApi<Shape<"outline">>(runId, "/outline", { generation: "live" }).data;
  const { pendingEdits = [], operatorEdits = [] } = outline ?? {};
  const [sent, setSent] = useState<string[]>([]);
  const known = [...pendingEdits, ...operatorEdits];
  const unprojected = sent.filter((text) => !known.some(({ content }) => content === text));
  return {
    pendingEntries: [...new Set([...pendingEdits.flatMap(({ content }) => content ?? []), ...unprojected])],
    deleting: pendingEdits.flatMap(({ entryId }) => entryId ?? []),
    remember: (content) => setSent([...sent, content]),
  };
}

export function PendingEntries({ entries }: { entries: string[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <ul aria-label="Pending entries">
      {entries.map((content) => (
        <li key={content} className="entry">
          <Excerpt text={content} />
          <Group gap={4} mt={4} className="minor">
            <Badge color="yellow">pending</Badge> The coach adds it between two reviews.
          </Group>
        </li>
      ))}
    </ul>
  );
}

interface Props {
  place: Place;
  onUnprojected(content: string): void;
  onClose(): void;
}

export function AddEntry({ place: { run, at, view }, onUnprojected, onClose }: Props): ReactNode {
  const [kind, setKind] = useState("knowledge");
  const [content, setContent] = useState("");
  return (
    <Confirm
      title="Add an entry"
      verb="Add"
      disabled={content.trim() === ""}
      act={() => ({ path: `${runPath(run.id)}/entries`, body: { kind, content } })}
      onDone={({ projected }) => {
        if (!projected) onUnprojected(content.trim());
        // It joins the latest bank, so that is the one to show.
        if (at !== undefined) view.set({ at: "now", entry: null }, { replace: true });
      }}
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

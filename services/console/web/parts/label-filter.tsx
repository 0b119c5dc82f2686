import { TagsInput } from "@mantine/core";
import { TagIcon } from "@primer/octicons-react";
import { type ReactNode, useState } from "react";
import { useView } from "../address.ts";
import { useApi } from "../api.ts";

/** Shows and edits the address's `label` parameters. Changing them leads to the first page. */
export function LabelFilter({ label }: { label?: string }): ReactNode {
  const view = useView();
  const known = useApi<{ labels: string[] }>("/labels", {}, 15_000).data?.labels ?? [];
  const [malformed, setMalformed] = useState<string>();
  const isLabel = (text: string): boolean => /^[^=]+=/.test(text);
  return (
    <TagsInput
      size="xs"
      flex="1 1 200px"
      label={label}
      aria-label={label ? undefined : "Filter by label"}
      placeholder="Labels, as key=value"
      title="A run must have every key. Of several values for one key, any will do."
      leftSection={<TagIcon size={14} />}
      splitChars={[]}
      data={known}
      limit={12}
      error={malformed && `"${malformed}" is not a label. Write key=value.`}
      value={view.all("label")}
      onChange={(labels) => {
        setMalformed(labels.find((text) => !isLabel(text)));
        view.set({ label: labels.filter(isLabel), cursor: null });
      }}
    />
  );
}

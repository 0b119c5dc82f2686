import { Group, NativeSelect, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useView } from "../address.ts";
import type { Shape } from "../api.ts";
import { LabelFilter } from "../parts/label-filter.tsx";

interface Props {
  by: string;
  baseline: string;
  choices: Shape<"labelChoices"> | undefined;
}

/** Everything in the address that decides what is compared. */
export function EvalControls({ by, baseline, choices }: Props): ReactNode {
  const view = useView();
  const passAt = view.get("passAt") ?? "1";
  const select = (
    label: string,
    name: string,
    value: string,
    others: string[] = [],
    reset = {},
  ): ReactNode => (
    <NativeSelect
      size="xs"
      maw={220}
      label={label}
      value={value}
      data={[...new Set([value, ...others])].sort()}
      onChange={({ target }) => view.set({ [name]: target.value, ...reset })}
    />
  );
  const setPassAt = (typed: string): void => {
    if (typed !== passAt) view.set({ passAt: typed });
  };
  return (
    <Group gap="xs" align="flex-start" mb="sm">
      {select("Compare by", "by", by, choices?.keys, { baseline: null })}
      {select("Baseline", "baseline", baseline, choices?.values)}
      {select("Domain label", "domainLabel", view.get("domainLabel") ?? "domain", choices?.keys)}
      <TextInput
        key={passAt}
        size="xs"
        w={110}
        type="number"
        step="any"
        label="Pass at reward"
        defaultValue={passAt}
        onBlur={({ currentTarget }) => setPassAt(currentTarget.value)}
        onKeyDown={({ key, currentTarget }) => key === "Enter" && setPassAt(currentTarget.value)}
      />
      <LabelFilter label="Only runs with" />
    </Group>
  );
}

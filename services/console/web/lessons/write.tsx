import { Button, Checkbox, Group, TagsInput, Textarea, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, type ReactNode, useState } from "react";
import { ownTeam, request, type Shape, useApi } from "../api.ts";
import { Confirm } from "../parts/confirm.tsx";
import { TrialSummary } from "./trial.tsx";

const BLANK = { content: "", tool: "", arguments: "", team: "" };

function labelsOf(given: string[]): Record<string, string> {
  const labels = new Map<string, string>();
  for (const label of given) {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(label) ?? [];
    if (!key || value === undefined) throw new Error(`"${label}" is not a label. Write key=value.`);
    if (labels.has(key)) throw new Error(`A lesson takes one value of the label "${key}".`);
    labels.set(key, value);
  }
  return Object.fromEntries(labels);
}

interface Props {
  onWritten(lesson: Shape<"lessonChange">): void;
  onClose(): void;
}

export function WriteLesson({ onWritten, onClose }: Props): ReactNode {
  const known = useApi<{ labels: string[] }>("/labels", {}, 15_000).data?.labels;
  const [fields, setFields] = useState(BLANK);
  const [labels, setLabels] = useState<string[]>([]);
  const [enforce, setEnforce] = useState(false);
  const watchesCalls = fields.tool !== "" || fields.arguments !== "";
  const draft = (): object => ({
    content: fields.content.trim() || undefined,
    when: { tool: fields.tool || null, arguments: fields.arguments || null },
    labels: labelsOf(labels),
    enforce: enforce && watchesCalls,
    team: fields.team.trim() || null,
  });
  const trial = useMutation({
    mutationFn: async (): Promise<Shape<"lessonTrial">> =>
      (await request("/lessons/trial", { method: "POST", body: JSON.stringify(draft()) })).json(),
  });
  const bind = (name: keyof typeof BLANK) => ({
    value: fields[name],
    onChange({ currentTarget }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void {
      setFields({ ...fields, [name]: currentTarget.value });
      trial.reset();
    },
  });
  return (
    <Confirm
      title="Write a lesson"
      verb="Make active"
      disabled={fields.content.trim() === ""}
      act={() => ({ path: "/lessons", body: draft() })}
      onDone={(answer) => onWritten(answer as Shape<"lessonChange">)}
      onClose={onClose}
    >
      <Textarea
        label="Text"
        description="What an agent should know, and what to do about it."
        required
        data-autofocus
        rows={3}
        maxLength={600}
        {...bind("content")}
      />
      <TextInput
        label="Tool"
        description="A regular expression. A call that matches is checked before it runs."
        placeholder="^bash$"
        {...bind("tool")}
      />
      <TextInput
        label="Arguments"
        description="One that its arguments must match too."
        placeholder="git push.*--force"
        {...bind("arguments")}
      />
      <Checkbox
        label="Enforce: refuse such a call, even if the model insists"
        disabled={!watchesCalls}
        checked={enforce && watchesCalls}
        onChange={(event) => setEnforce(event.currentTarget.checked)}
      />
      <TagsInput
        label="Only for runs with these labels"
        placeholder="key=value"
        // A coach gives a run its arm, so no lesson can be scoped by it.
        data={known?.filter((label) => !label.startsWith("arm="))}
        limit={8}
        value={labels}
        onChange={(changed) => {
          setLabels(changed);
          trial.reset();
        }}
      />
      {ownTeam() === null && (
        <TextInput
          label="Team"
          description="Leave it empty for runs that belong to no team."
          {...bind("team")}
        />
      )}
      <Group gap="xs" wrap="nowrap" align="flex-start" role="status">
        <Button flex="none" loading={trial.isPending} onClick={() => trial.mutate()}>
          Try on past runs
        </Button>
        {(trial.data || trial.error) && <TrialSummary trial={trial} />}
      </Group>
      {trial.data?.places.slice(0, 3).map(({ runId, call }) => (
        <div key={runId} className="line mono minor">
          {call}
        </div>
      ))}
    </Confirm>
  );
}

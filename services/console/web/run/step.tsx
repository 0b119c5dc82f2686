import { Badge, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Shape } from "../api.ts";
import { clock, compact, dollars, duration } from "../format.ts";
import { Excerpt } from "../parts/excerpt.tsx";

const SPEAKERS = { user: "User", tool: "Result", system: "System" };

/** One model call: what the agent read, then what it did. */
export function Step({
  step,
  href,
  withheld,
  children,
}: {
  step: Shape<"step">;
  href: string;
  /** The replies that a check kept from the agent. */
  withheld: ReactNode;
  children: ReactNode;
}): ReactNode {
  const { action } = step;
  const usage = action?.usage;
  const facts = [
    usage &&
      `${compact(usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens)} in, ${compact(usage.outputTokens)} out`,
    action?.costUsd && dollars(action.costUsd),
    action?.latencyMs && duration(action.latencyMs),
    clock(step.at),
  ];
  return (
    <div className="step">
      <Group gap={6}>
        <h3>
          <Link href={href} className="title">
            Step {step.number}
          </Link>
        </h3>
        {step.failed && <Badge color="red">failure</Badge>}
        {step.compaction && <Badge color="grape">history compacted</Badge>}
        {step.late && <Badge color="gray">arrived late</Badge>}
        <span className="minor grow figure">{facts.filter(Boolean).join(" · ")}</span>
      </Group>
      {step.policy !== null && (
        <Part name="New policy" kind="system">
          <Excerpt text={step.policy || "(none)"} lines={2} />
        </Part>
      )}
      {step.observation.map((part, index) => (
        <Part
          key={index}
          name={SPEAKERS[part.speaker]}
          note={part.exitCode ? `exit ${part.exitCode}` : null}
          kind={part.failed ? "failed" : part.speaker}
        >
          <Excerpt text={part.text.trim() ? part.text : "(empty)"} code={part.speaker === "tool"} />
        </Part>
      ))}
      {withheld}
      {action?.reasoning && (
        <Part name="Thinks" kind="reasoning">
          <Excerpt text={action.reasoning} lines={1} />
        </Part>
      )}
      {action?.text.trim() && (
        <Part name="Agent" kind="agent">
          <Excerpt text={action.text} />
        </Part>
      )}
      <Calls calls={action?.toolCalls ?? []} />
      {children}
    </div>
  );
}

export function Calls({ calls }: { calls: { name: string; arguments: string }[] }): ReactNode {
  return calls.map((call, index) => (
    <Part key={index} name="Call" kind="call">
      <div className="tool">{call.name}</div>
      {argumentsOf(call.arguments) && <Excerpt text={argumentsOf(call.arguments)} code />}
    </Part>
  ));
}

export function Part({
  name,
  note,
  kind,
  children,
}: {
  name: string;
  note?: string | null;
  kind: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="part" data-kind={kind}>
      <div className="label">
        {name} {note && <div className="minor">{note}</div>}
      </div>
      <div className="grow">{children}</div>
    </div>
  );
}

/** A JSON object as one line for each key, with its strings unescaped, so that a command reads as it was typed. */
function argumentsOf(json: string): string {
  try {
    const parsed = JSON.parse(json);
    if (parsed?.constructor !== Object) return json;
    const fields = Object.entries(parsed).map(([key, value]) => [
      key,
      typeof value === "string" ? value.trimEnd() : JSON.stringify(value),
    ]);
    return fields.map((field) => field.join(": ")).join("\n");
  } catch {
    return json;
  }
}

import { ActionIcon, Badge, Group, Text } from "@mantine/core";
import { ThumbsdownIcon, ThumbsupIcon } from "@primer/octicons-react";
import type { ReactNode } from "react";
import { runPath } from "../address.ts";
import { mayAct, type Shape, useAct } from "../api.ts";

export const VERDICT_COLORS = {
  reminded: "indigo",
  silent: "teal",
  suppressed: "yellow",
  skipped: "gray",
  failed: "red",
} as const;

export function VerdictBadge({ verdict }: { verdict: Shape<"verdict"> }): ReactNode {
  return (
    <Badge color={VERDICT_COLORS[verdict]} variant={verdict === "reminded" ? "filled" : "light"}>
      {verdict}
    </Badge>
  );
}

export function ModeBadge({ mode, prefix = "" }: { mode: Shape<"mode">; prefix?: string }): ReactNode {
  return <Badge color={{ on: "teal", shadow: "orange", off: "red" }[mode]}>{prefix + mode}</Badge>;
}

/** What a run needs attention for, or else where it stands. */
export function RunBadges({ run }: { run: Shape<"runSummary"> }): ReactNode {
  const state = run.imported ? "imported" : run.endedAt ? "ended" : "live";
  return (
    <Group gap={4}>
      {run.stopped && <Badge color="red">stopped</Badge>}
      {run.attention.map((reason) => (
        <Badge key={reason} color={reason === "looping" || reason === "failing" ? "red" : "orange"}>
          {reason.replace("-", " ")}
        </Badge>
      ))}
      {run.origin === "trace" ? (
        <Badge color="gray" title="Known from OpenTelemetry traces. No reminder reaches its agent.">
          observed only
        </Badge>
      ) : (
        run.attention.length === 0 &&
        !run.stopped && <Badge color={state === "live" ? "teal" : "gray"}>{state}</Badge>
      )}
      {run.muted && <Badge color="yellow">muted</Badge>}
    </Group>
  );
}

type DeliveryState = Pick<Shape<"reminder">, "deliveredAt" | "expiredBecause" | "withheldBecause">;

const WITHHELD = new Map([
  ["shadow", "withheld: shadow mode"],
  ["off", "withheld: mode off"],
  ["muted", "withheld: muted"],
]);

/** `recorded` is for imports and replays, whose reminders no agent waits for. */
export function DeliveryBadge({
  delivery,
  recorded,
}: {
  delivery: DeliveryState;
  recorded: boolean;
}): ReactNode {
  if (delivery.deliveredAt) return <Badge color="teal">delivered</Badge>;
  const reason = delivery.expiredBecause ?? delivery.withheldBecause;
  if (reason) {
    const withheld = WITHHELD.get(reason);
    return <Badge color={withheld ? "yellow" : "orange"}>{withheld ?? `expired: ${reason}`}</Badge>;
  }
  return <Badge color="gray">{recorded ? "no agent to tell" : "not delivered yet"}</Badge>;
}

export function Rating({
  runId,
  id,
  helpful,
}: Pick<Shape<"reminder">, "runId" | "id" | "helpful">): ReactNode {
  const act = useAct();
  if (!mayAct()) return helpful !== null && <Badge color="gray">{helpful ? "helpful" : "not helpful"}</Badge>;
  const path = `${runPath(runId)}/reviews/${encodeURIComponent(id)}/rating`;
  return (
    <Group gap={2} wrap="nowrap">
      {act.error && (
        <Text size="xs" c="red" role="alert">
          {act.error.message}
        </Text>
      )}
      {[true, false].map((value) => (
        <ActionIcon
          key={String(value)}
          size={24}
          variant={helpful === value ? "filled" : "subtle"}
          color={helpful === value ? (value ? "teal" : "red") : "gray"}
          aria-label={value ? "Helpful" : "Not helpful"}
          title={value ? "Helpful" : "Not helpful"}
          aria-pressed={helpful === value}
          onClick={() => act.mutate({ path, body: { helpful: value } })}
        >
          {value ? <ThumbsupIcon size={14} /> : <ThumbsdownIcon size={14} />}
        </ActionIcon>
      ))}
    </Group>
  );
}

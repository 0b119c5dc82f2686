import { agentKindOf } from "@onbook/memory";
import type { ActiveRun } from "../core/runs.ts";
import type { Scope } from "./lessons.ts";

/** `policy` is undefined where the gateway does not see it. The kind of agent is then known only if a label names it. */
export function scopeOf(
  { id, owner }: Pick<ActiveRun, "id" | "owner">,
  labels: Record<string, string>,
  policy?: string | null,
): Scope {
  const kind = agentKindOf({ labels, policy: policy ?? null });
  const isKnown = policy !== undefined || kind !== agentKindOf({ labels: {}, policy: null });
  return { id, owner, labels, agentKind: isKnown ? kind : null };
}

import { type ModeSwitch, quietestModeBetween } from "./modes.ts";

/** The ways in which a run can have an arm that its agent did not receive. */
export const EXCLUSIONS = [
  "imported",
  "observed only",
  "shadow",
  "mode off",
  "muted",
  "memory failed",
  "reminded under off",
] as const;

export type Exclusion = (typeof EXCLUSIONS)[number];

/** What decides whether a run's agent received its arm. */
export interface Exposure {
  /** Its own label, or else the arm that its reviews had. */
  arm: string | null;
  /** Those that the run was given, which are all that a mode can match. */
  ownLabels: Record<string, string>;
  team?: string | null;
  startedAt: Date;
  lastAt: Date;
  imported: boolean;
  /** It is known only from traces, which give no way to reach its agent. */
  traced: boolean;
  /** It is muted, or was when a reminder was written. */
  muted: boolean;
  /** The reason that a gateway gave for keeping a reminder from it. */
  withheld: "off" | "shadow" | "muted" | null;
  /** Reviews were called for, and none of them happened. */
  neverReviewed: boolean;
  /** Reminders that reached the agent. */
  delivered: number;
}

/**
 * Why a run does not count toward its arm, or null if it does. A run in shadow is left out even if it drew no
 * reminder: leaving out only those that drew one would leave the easy runs in the arm.
 */
export function exclusionOf(run: Exposure, switches: readonly ModeSwitch[]): Exclusion | null {
  if (run.traced) return run.ownLabels.arm === "off" ? null : "observed only";
  // A recording was reviewed after the fact, so only its own label can say what its agent received.
  if (run.imported) return "arm" in run.ownLabels ? null : "imported";
  if (run.arm === "off") return run.delivered > 0 ? "reminded under off" : null;
  const mode = quietestModeBetween(switches, { ...run, labels: run.ownLabels }, run.startedAt, run.lastAt);
  if (mode === "off" || run.withheld === "off") return "mode off";
  if (mode === "shadow" || run.withheld === "shadow") return "shadow";
  if (run.muted || run.withheld === "muted") return "muted";
  return run.neverReviewed ? "memory failed" : null;
}

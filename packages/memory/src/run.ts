import type { ObservationPart, ToolCall } from "@onbook/schemas";

export interface RunInfo {
  id: string;
  task: string;
  policy: string | null;
  labels: Record<string, string>;
  /** The team whose budget its reviews count against. */
  team?: string | null;
  /** As in `RunStarted`. It decides whose lessons the run gets. */
  owner?: string | null;
}

export interface Action {
  text: string;
  reasoning: string | null;
  toolCalls: ToolCall[];
}

/** One model call. The results of its tool calls are in the observation of the step after it. */
export interface Step {
  /** From 1, in the order in which steps first appear in the log. */
  number: number;
  /** When it was observed, where that is known. */
  observedAt?: number;
  observation: ObservationPart[];
  compaction: boolean;
  /** Standing instructions that replace the run's own, from this step on. */
  policy?: string | null;
  /** Null for the newest step, whose call has not been made yet, and where a reply was never seen. */
  action: Action | null;
  /** On a step that was shrunk to its gist: the step as it was, while there is room to keep it for checks. */
  full?: Step;
  /** Set once `full` has been let go: the step's identifiers, or null if they are not all known. */
  identifiers?: string | null;
}

import type { ModelCall } from "@onbook/schemas";
import type { Edit } from "./bank.ts";

export type Decision =
  | { verdict: "reminded"; reminder: string; cites: string[] }
  | { verdict: "silent" }
  | { verdict: "failed" | "skipped"; reason: string };

/** What a back end makes of a view, before the arm and the guards have had their say. */
export interface Proposal {
  edits: Edit[];
  rejectedEdits: string[];
  decision: Decision;
  read: boolean;
  calls: ModelCall[];
}

export function unread(verdict: "failed" | "skipped", reason: string, calls: ModelCall[] = []): Proposal {
  return { edits: [], rejectedEdits: [], decision: { verdict, reason }, read: false, calls };
}

import type { LookUp, ModelCall } from "@onbook/schemas";
import type { Edit } from "./bank.ts";
import type { Reason } from "./reasons.ts";

export type Decision =
  | { verdict: "reminded"; reminder: string; cites: string[] }
  | { verdict: "silent" }
  | ({ verdict: "failed" | "skipped" } & Reason);

/** What a back end makes of a view, before the arm and the guards have had their say. */
export interface Finding {
  edits: Edit[];
  rejectedEdits: string[];
  decision: Decision;
  read: boolean;
  calls: ModelCall[];
  lookUps?: LookUp[];
}

export function unread(verdict: "failed" | "skipped", why: Reason, calls: ModelCall[] = []): Finding {
  return { edits: [], rejectedEdits: [], decision: { verdict, ...why }, read: false, calls };
}

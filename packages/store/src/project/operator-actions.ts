import type { Sql } from "../database.ts";
import { insert, instant } from "../values.ts";
import type { StepsEvent, StepsRecord } from "./run-row.ts";

export type OperatorActionKind =
  | "muted"
  | "unmuted"
  | "stopped"
  | "resumed"
  | "added-entry"
  | "deleted-entry"
  | "rated-helpful"
  | "rated-unhelpful"
  | "replayed";

/** What the event did, and to which entry, reminder or generation. */
function actionOf(event: StepsEvent): [action: OperatorActionKind, subject?: string] | null {
  switch (event.type) {
    case "RunMuted":
      return [event.muted ? "muted" : "unmuted"];
    case "RunStopped":
      return ["stopped"];
    case "RunResumed":
      return ["resumed"];
    case "EntryAddRequested":
      return ["added-entry"];
    case "EntryDeleteRequested":
      return ["deleted-entry", event.entryId];
    case "ReminderRated":
      return [event.helpful ? "rated-helpful" : "rated-unhelpful", event.reviewId];
    case "ReplayRequested":
      return ["replayed", event.generation];
    default:
      return null;
  }
}

/** Writes the records in which a named operator acts on a run. */
export function projectOperatorActions(sql: Sql, records: StepsRecord[]): Promise<void> {
  const rows = records.flatMap(({ event, offset }) => {
    const found = "operator" in event && event.operator !== null && actionOf(event);
    if (!found) return [];
    const [action, subject = null] = found;
    const { runId, at, operator } = event;
    return { run_id: runId, log_offset: offset, at: instant(at), operator, action, subject };
  });
  return insert(sql, "operator_actions", rows);
}

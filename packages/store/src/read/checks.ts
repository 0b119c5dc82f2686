import type { CheckOutcome, ModelCall, ProposalKind, Resolution, ToolCall } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { select } from "../values.ts";

/** A check, with the reply that it looked at and what came of it. */
export interface StoredCheck {
  id: string;
  generation: string;
  step: number;
  at: Date;
  kind: ProposalKind;
  text: string;
  toolCalls: ToolCall[];
  /** Null until the check has landed. */
  outcome: CheckOutcome | null;
  reason: string | null;
  reasonCode: string | null;
  objection: string | null;
  cites: string[];
  lessonsSeen: string[];
  settings: Record<string, string>;
  calls: ModelCall[];
  tokens: number | null;
  costUsd: number | null;
  latencyMs: number | null;
  held: boolean;
  heldMs: number | null;
  resolution: Resolution | null;
  resolutionReason: string | null;
  changed: boolean | null;
  withheldCostUsd: number | null;
}

/** The checks of the steps `first` to `last`, in order. */
export function readChecks(
  sql: Sql,
  { runId, generation }: { runId: string; generation: string },
  first: number,
  last: number,
): Promise<StoredCheck[]> {
  return select(
    sql,
    `select *, coalesce((select lessons_seen from checks
       where run_id = $1 and generation = $2 and id = d.id), '{}') as lessons_seen
     from check_details d where run_id = $1 and generation = $2 and step between $3 and $4
     order by step, at, id`,
    [runId, generation, first, last],
  );
}

/** The columns of `CheckCounts` for the live generation of a run. `runId` is an SQL expression. */
export function checkCountColumns(runId: string): string {
  const checks = `from checks where run_id = ${runId} and generation = 'live'`;
  const resolutions = `from resolutions where run_id = ${runId}`;
  return `(select count(*) ${checks}) as checks, (select count(*) ${checks} and outcome = 'objected') as objections,
    (select count(*) ${resolutions} and changed) as changed_calls,
    (select coalesce(sum(held_ms), 0)::float8 / 1000 ${resolutions}) as check_seconds`;
}

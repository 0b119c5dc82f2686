import type { RunResumed, RunStopped } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { bounded, insert, instant, replacing } from "../values.ts";

const ORDER_COLUMNS = ["at", "stopped", "reason", "operator"];

/** A stop leaves alone the figures from which caps count. */
export function projectStop(sql: Sql, event: RunStopped | RunResumed): Promise<void> {
  const stopped = event.type === "RunStopped";
  const row = {
    run_id: event.runId,
    at: instant(event.at),
    stopped,
    reason: stopped ? event.reason : null,
    operator: event.operator,
    used_steps: stopped ? 0 : event.usedSteps,
    used_usd: stopped ? 0 : bounded(event.usedUsd),
  };
  const columns = stopped ? ORDER_COLUMNS : [...ORDER_COLUMNS, "used_steps", "used_usd"];
  return insert(sql, "stops", [row], `(run_id) do update set ${replacing(columns)}`);
}

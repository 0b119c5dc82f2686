import { troubleOf } from "@onbook/memory";
import { type ActionProposed, type CheckCompleted, LIVE, type ProposalResolved } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { prepared } from "../prepared.ts";
import { bounded, instant } from "../values.ts";
import type { Counter } from "./activity.ts";
import { tokensOf } from "./run-row.ts";
import { keyOf } from "./target.ts";

export function proposalRow(event: ActionProposed, offset: number): object {
  return {
    run_id: event.runId,
    id: event.checkId,
    step_id: event.stepId,
    at: instant(event.at),
    log_offset: offset,
    kind: event.kind,
    text: event.text,
    reasoning: event.reasoning,
    tool_calls: event.toolCalls,
    tools: event.tools,
    held_until: event.heldUntil === null ? null : instant(event.heldUntil),
  };
}

export function resolutionRow(event: ProposalResolved): object {
  return {
    run_id: event.runId,
    check_id: event.checkId,
    at: instant(event.at),
    resolution: event.resolution,
    reason: event.reason,
    changed: event.changed,
    held_ms: bounded(event.heldMs),
    usage: event.usage,
    cost_usd: event.costUsd,
  };
}

export function checkRow(event: CheckCompleted, tokens: number): object {
  return {
    run_id: event.runId,
    generation: event.generation,
    id: event.checkId,
    step: event.step,
    step_id: event.stepId,
    at: instant(event.at),
    kind: event.kind,
    outcome: event.outcome,
    reason: event.reason,
    reason_code: event.reasonCode,
    objection: event.objection,
    cites: event.cites,
    lessons_seen: event.lessonsSeen,
    settings: event.settings,
    calls: event.calls,
    tokens,
    cost_usd: event.costUsd,
    latency_ms: event.latencyMs,
  };
}

export function tallyCheck(tally: Counter, { generation, at, outcome, reasonCode }: CheckCompleted): void {
  if (generation !== LIVE) return;
  tally.add("checks", at);
  if (outcome === "objected") tally.add("objections", at);
  if (outcome === "failed" || troubleOf(reasonCode) !== null) tally.add("missedChecks", at);
}

export function tallyResolution(tally: Counter, { at, usage, changed, heldMs }: ProposalResolved): void {
  tally.add("agentTokens", at, tokensOf(usage));
  if (changed) tally.add("changedCalls", at);
  if (heldMs > 0) tally.add("held", at);
  tally.add("heldMs", at, bounded(heldMs));
}

/** Those of the resolutions that the tables hold already, each as `keyOf` its run and check. */
export async function knownResolutions(sql: Sql, events: ProposalResolved[]): Promise<Set<string>> {
  if (events.length === 0) return new Set();
  const rows = await sql.query<{ run_id: string; check_id: string }>(
    prepared(`select run_id, check_id from resolutions
      where (run_id, check_id) in (select * from unnest($1::text[], $2::text[]))`),
    [events.map((event) => event.runId), events.map((event) => event.checkId)],
  );
  return new Set(rows.map((row) => keyOf(row.run_id, row.check_id)));
}

/** Likewise for checks, each as `keyOf` its run, generation and id. */
export async function knownChecks(sql: Sql, events: CheckCompleted[]): Promise<Set<string>> {
  if (events.length === 0) return new Set();
  const rows = await sql.query<{ run_id: string; generation: string; id: string }>(
    prepared(`select run_id, generation, id from checks
      where (run_id, generation, id) in (select * from unnest($1::text[], $2::text[], $3::text[]))`),
    [
      events.map((event) => event.runId),
      events.map((event) => event.generation),
      events.map((event) => event.checkId),
    ],
  );
  return new Set(rows.map((row) => keyOf(row.run_id, row.generation, row.id)));
}

import type { DigestWritten } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { insert, instant } from "../values.ts";

/** Adds a section to its digest, in the place of those that it covers. False if the tables had it already. */
export async function projectSection(sql: Sql, event: DigestWritten, tokens: number): Promise<boolean> {
  const { runId, generation, firstStep, lastStep, step } = event;
  const ofRun = "run_id = $1 and generation = $2";
  const place = [runId, generation, firstStep, lastStep];
  const known = await sql.query(
    `select from digest_sections where ${ofRun} and first_step = $3 and last_step = $4`,
    place,
  );
  if (known.length > 0) return false;
  await sql.query(
    `update digest_sections set replaced_step = $5
     where ${ofRun} and first_step >= $3 and last_step <= $4 and replaced_step is null`,
    [...place, step],
  );
  await insert(sql, "digest_sections", [
    {
      run_id: runId,
      generation,
      first_step: firstStep,
      last_step: lastStep,
      layer: event.layer,
      step,
      at: instant(event.at),
      content: event.content,
      reason: event.reason,
      calls: event.calls,
      tokens,
      cost_usd: event.costUsd,
      latency_ms: event.latencyMs,
    },
  ]);
  return true;
}

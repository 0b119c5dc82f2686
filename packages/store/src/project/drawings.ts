import type { LessonsDrawn } from "@onbook/schemas";
import type { Sql } from "../database.ts";
import { insert, instant, storableText } from "../values.ts";

/** Postgres limits the size of an index entry, and any producer can write to the log. */
const MAX_KEY_LENGTH = 256;

/** Records that an occasion for lessons has been looked at. False if the tables had it already. */
export async function projectDrawing(sql: Sql, event: LessonsDrawn, tokens: number): Promise<boolean> {
  const [kind, subject] = [event.kind, event.subject].map((text) =>
    storableText(text.slice(0, MAX_KEY_LENGTH)),
  );
  const known = await sql.query("select from drawings where (run_id, kind, subject) = ($1, $2, $3)", [
    event.runId,
    kind,
    subject,
  ]);
  if (known.length > 0) return false;
  await insert(sql, "drawings", [
    {
      run_id: event.runId,
      kind,
      subject,
      at: instant(event.at),
      lesson_ids: event.lessonIds,
      refusals: event.refusals,
      reason: event.reason,
      calls: event.calls,
      tokens,
      cost_usd: event.costUsd,
      latency_ms: event.latencyMs,
    },
  ]);
  return true;
}

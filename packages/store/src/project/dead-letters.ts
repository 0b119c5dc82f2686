import type { RecordRefused } from "@onbook/schemas";
import { insert, instant } from "../values.ts";
import type { Target } from "./target.ts";

function bytea(bytes: Uint8Array | null): string | null {
  return bytes && `\\x${Buffer.from(bytes).toString("hex")}`;
}

/** Writes a batch of `onbook.dead-letters`. */
export function projectDeadLetters({ sql }: Target, events: RecordRefused[]): Promise<void> {
  const rows = events.map((event) => ({
    topic: event.topic,
    partition: event.partition,
    log_offset: event.offset,
    consumer: event.consumer,
    run_id: event.runId,
    at: instant(event.at),
    reason: event.reason,
    key: bytea(event.key),
    value: bytea(event.value),
    size: event.size,
  }));
  return insert(sql, "dead_letters", rows);
}

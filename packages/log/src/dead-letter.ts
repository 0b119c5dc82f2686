import { isUsableId, makeEvent, type RecordRefused } from "@onbook/schemas";
import type { Batch, RefusedRecord } from "./log.ts";

/** With the other fields, these stay within MAX_DEAD_LETTER_BYTES. */
const KEPT_VALUE_BYTES = 8_000_000;
const KEPT_KEY_BYTES = 10_000;

/** The dead letter for a refused record. `now` is the time in milliseconds. */
export function deadLetter(
  { topic, partition }: Pick<Batch, "topic" | "partition">,
  { offset, reason, key, value }: RefusedRecord,
  consumer: string,
  now: number,
): RecordRefused {
  const keptKey = key && Buffer.from(key.subarray(0, KEPT_KEY_BYTES));
  const runId = keptKey?.toString() ?? "";
  return makeEvent("RecordRefused", {
    runId: isUsableId(runId) ? runId : "onbook:unknown",
    at: now,
    topic,
    partition,
    offset,
    consumer,
    reason,
    key: keptKey,
    value: value && Buffer.from(value.subarray(0, KEPT_VALUE_BYTES)),
    size: value?.length ?? 0,
  });
}

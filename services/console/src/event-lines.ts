import { once } from "node:events";
import { PassThrough, type Readable } from "node:stream";
import { type OnbookEvent, RUN_TOPICS, type Topic } from "@onbook/schemas";
import { forgottenAmong } from "@onbook/store";
import type { ConsoleContext } from "./api.ts";

/** The runs' events as they stand, topic by topic, as JSON Lines. It is read no faster than the stream is. */
export function eventLines(context: ConsoleContext, runIds: ReadonlySet<string> | null): Readable {
  const lines = new PassThrough().setMaxListeners(0);
  const closed = new AbortController();
  lines.once("close", () => closed.abort());
  const write = async (events: OnbookEvent[]): Promise<void> => {
    const chosen = events.filter(({ runId }) => runIds?.has(runId) ?? true);
    const forgotten = await forgottenAmong(
      context.database,
      chosen.map(({ runId }) => runId),
    );
    const kept = chosen.filter(({ runId, type }) => type !== "RunForgotten" && !forgotten.has(runId));
    if (kept.length === 0 || lines.write(kept.map(lineOf).join(""))) return;
    await once(lines, "drain", { signal: closed.signal });
  };
  const copy = async (): Promise<void> => {
    const ends = await Promise.all(RUN_TOPICS.map((topic) => context.log.ends(topic)));
    for (const [index, topic] of RUN_TOPICS.entries()) {
      await readThrough(context, topic, ends[index] ?? [], write, closed.signal);
    }
  };
  copy().then(
    () => lines.end(),
    (error) => lines.destroy(error),
  );
  return lines;
}

async function readThrough(
  { log }: ConsoleContext,
  topic: Topic,
  ends: number[],
  write: (events: OnbookEvent[]) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const unfinished = new Set(ends.flatMap((end, partition) => (end > 0 ? partition : [])));
  if (unfinished.size === 0) return;
  signal.throwIfAborted();
  let settle: (error?: unknown) => void = () => {};
  const outcome = new Promise<unknown>((resolve) => {
    settle = resolve;
  });
  signal.addEventListener("abort", () => settle(signal.reason));
  const subscription = await log.consume({
    topics: [topic],
    from: "earliest",
    async onBatch({ partition, records, next }) {
      const end = ends[partition] ?? 0;
      if (!unfinished.has(partition)) return;
      // A batch that throws would be read again, and written twice.
      await write(records.flatMap(({ offset, event }) => (offset < end ? event : []))).catch(settle);
      if (next >= end) unfinished.delete(partition);
      if (unfinished.size === 0) settle();
    },
  });
  const error = await outcome;
  await subscription.stop();
  if (error) throw error;
}

/** Only a dead letter holds bytes. They are written as base64. */
function lineOf(event: OnbookEvent): string {
  if (event.type !== "RecordRefused") return `${JSON.stringify(event)}\n`;
  const base64 = (bytes: Uint8Array | null): string | null => bytes && Buffer.from(bytes).toString("base64");
  return `${JSON.stringify({ ...event, key: base64(event.key), value: base64(event.value) })}\n`;
}

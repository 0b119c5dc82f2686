import type { Topic } from "@onbook/schemas";
import { childController, keepTrying } from "@onbook/service";
import type { Assignment, Source } from "./consume.ts";
import type { Lease, LeaseHolder } from "./log.ts";
import { aborted, Notifier } from "./notifier.ts";
import type { Outgoing, RecordCodec } from "./records.ts";

/** Writes the records and the input offset, all or nothing. Resolves to the end of what it wrote in each topic. */
export type Transact = (
  records: Outgoing[],
  resumeAt: number | undefined,
) => Promise<Partial<Record<Topic, number>>>;

/** Shuts out earlier holders of the partition. What it opens lasts until `released` is aborted. */
type Fence = (released: AbortSignal) => Promise<Transact>;

/** Keeps a lease going on the partition until it is revoked, and replaces any lease that fails before then. */
export function holdLease(
  source: Source,
  codec: RecordCodec,
  assignment: Assignment<"agent.steps">,
  fence: Fence,
  holder: LeaseHolder,
): Promise<void> {
  const { topic, partition } = assignment;
  const hold = async (owning: AbortSignal, progressed: () => void): Promise<void> => {
    const held = childController(owning);
    const { signal } = held;
    const released = childController();
    const resumed = new Notifier();
    let paused = false;
    let committing: Promise<unknown> | undefined;
    let failure: unknown;
    // A transaction that is cut off would block every reader of its topics until it timed out.
    const release = aborted(signal).then(async () => {
      await committing;
      released.abort();
    });

    const leaseWith = (transact: Transact): Lease => ({
      partition,
      signal,
      async commit(events, resumeAt) {
        try {
          if (signal.aborted) throw new Error(`The lease on partition ${partition} is lost.`);
          const written = transact(codec.encode(events, partition), resumeAt);
          committing = written.catch(() => {});
          const ends = await written;
          progressed();
          return ends;
        } catch (error) {
          failure ??= error;
          held.abort();
          throw error;
        }
      },
      pause() {
        paused = true;
      },
      resume() {
        paused = false;
        resumed.notify();
      },
    });

    try {
      const transact = await fence(released.signal);
      // Only now is the last holder's transaction settled, and with it the offset.
      const from = (await assignment.committedOffset()) ?? 0;
      if (signal.aborted) return;
      const onBatch = holder(leaseWith(transact));
      for await (const batch of source.batches({ topic, partition }, from, signal)) {
        while (paused && !signal.aborted) await resumed.next(signal);
        if (!signal.aborted) onBatch(batch);
      }
      if (failure) throw failure;
    } finally {
      held.abort();
      await release;
    }
  };

  return keepTrying(source.logger, `The lease on partition ${partition} failed`, assignment.signal, hold);
}

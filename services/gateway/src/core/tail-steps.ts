import type { Batch, Log, Subscription } from "@onbook/log";
import { keepTrying, type Logger, type Service, within } from "@onbook/service";

interface Tail {
  /** The offset to begin at in each partition. */
  from: number[];
  /** If it is set, only the partition of this key is read from `from`, and the others from their ends. */
  key: string | undefined;
  onBatch(batch: Batch<"agent.steps">): void;
  /** Called, maybe often, once all has been read that the log held at the start. */
  onCaughtUp(): void;
  logger: Logger;
  warning: string;
  /** How long `stop` waits for a subscription that is still being made, as in an outage. That one is stopped later. */
  stopDeadline: number;
}

/** Reads `agent.steps` from given offsets on, as soon as the log is in reach. */
export function tailSteps(opening: Promise<Log>, tail: Tail): Service {
  const stopped = new AbortController();
  const { signal } = stopped;
  let subscribing: Promise<Subscription | undefined> = Promise.resolve(undefined);

  async function subscribe(log: Log): Promise<Subscription> {
    const ends = await log.ends("agent.steps");
    const only = tail.key === undefined ? null : log.partitionOf(tail.key);
    const from = ends.map((end, partition) =>
      only === null || only === partition ? Math.min(end, tail.from[partition] ?? 0) : end,
    );
    const reached = [...from];
    const noteProgress = (): void => {
      if (ends.every((end, partition) => (reached[partition] ?? 0) >= end)) tail.onCaughtUp();
    };
    noteProgress();
    return log.consume({
      topics: ["agent.steps"],
      from: async (_topic, partition) => from[partition] ?? 0,
      onBatch(batch) {
        if (signal.aborted) return;
        tail.onBatch(batch);
        reached[batch.partition] = batch.next;
        noteProgress();
      },
    });
  }

  opening.then(
    (log) => {
      subscribing = keepTrying(tail.logger, tail.warning, signal, () => subscribe(log));
    },
    () => {},
  );
  return {
    async stop() {
      stopped.abort();
      const stopping = subscribing.then((subscription) => subscription?.stop());
      await within(tail.stopDeadline, stopping, () => {});
    },
  };
}

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type Batch,
  type ConsumeOptions,
  type KafkaLogOptions,
  type Lease,
  type Log,
  openEmbeddedLog,
  openKafkaLog,
} from "@onbook/log";
import { makeEvent, type Topic } from "@onbook/schemas";
import { type Context, createContext } from "@onbook/service";
import { pino } from "pino";
import { onTestFinished, vi } from "vitest";
import { freshPrefix, services } from "../support/services.ts";

export const until = <R>(check: () => R | Promise<R>) => vi.waitFor(check, { timeout: 40_000, interval: 10 });

/** A context whose warnings can be read. */
export function listening(): Context & { warnings: string[] } {
  const warnings: string[] = [];
  const logger = pino({ level: "warn" }, { write: (line) => warnings.push(JSON.parse(line).msg) });
  return { ...createContext("silent"), logger, warnings };
}

export function kafkaOptions(more: Partial<KafkaLogOptions> = {}): KafkaLogOptions {
  return {
    kafka: services?.kafka,
    registry: services?.registry,
    partitions: 1,
    prefix: freshPrefix(),
    ...more,
  };
}

function closedAfterTest(log: Log): Log {
  onTestFinished(() => log.close());
  return log;
}

export async function openKafka(options: KafkaLogOptions, context: Context = listening()) {
  return closedAfterTest(await openKafkaLog(options, context));
}

export async function openEmbedded(path: string, partitions = 1) {
  return closedAfterTest(await openEmbeddedLog({ path, partitions }, listening()));
}

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "onbook-log-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const ended = (runId: string, reason: string) => makeEvent("RunEnded", { runId, at: 1, reason });

export const status = (runId: string, content: string) =>
  makeEvent("StatusUpdated", {
    runId,
    at: 1,
    generation: "live",
    sequence: 1,
    step: 1,
    actor: "agent",
    causeId: "c",
    content,
  } as never);

/** The text of each event made by `ended` or `status`. */
export const textsOf = (batches: Batch[]) =>
  batches.flatMap(({ records }) =>
    records.map(({ event }) =>
      "content" in event ? event.content : "reason" in event ? event.reason : event.type,
    ),
  );

export async function read<T extends Topic>(log: Log, topic: T, more: Partial<ConsumeOptions<T>> = {}) {
  const batches: Batch<T>[] = [];
  const { stop } = await log.consume({
    topics: [topic],
    from: "earliest",
    ...more,
    async onBatch(batch) {
      await more.onBatch?.(batch);
      batches.push(batch);
    },
  });
  return {
    batches,
    stop,
    texts: () => textsOf(batches),
    refused: () => batches.flatMap(({ refused }) => refused),
    /** Waits until everything written so far has been handled. */
    async caughtUp() {
      const ends = await log.ends(topic);
      const reached = (partition: number) =>
        batches.findLast((batch) => batch.partition === partition)?.next ?? 0;
      await until(() => {
        if (ends.some((end, partition) => reached(partition) < end)) throw new Error(`Not yet at ${ends}.`);
      });
      return textsOf(batches);
    },
  };
}

export async function hold(log: Log, group: string) {
  const leases: (Lease & { batches: Batch[] })[] = [];
  const { stop } = await log.lease(group, (lease) => {
    const batches: Batch[] = [];
    leases.push({ ...lease, batches });
    return (batch) => batches.push(batch);
  });
  const live = () => leases.filter(({ signal }) => !signal.aborted);
  const on = (partition: number) =>
    until(() => {
      const lease = live().find((one) => one.partition === partition);
      if (!lease) throw new Error(`No lease on partition ${partition}.`);
      return lease;
    });
  return { leases, live, on, stop };
}

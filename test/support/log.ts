import { join } from "node:path";
import { type Log, openEmbeddedLog, openKafkaLog } from "@onbook/log";
import type { Topic, TopicEvents } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { type Database, openPostgres, schemaFor } from "@onbook/store";
import { onTestFinished, vi } from "vitest";
import { type Services, services } from "./services.ts";
import type { Stack } from "./stack.ts";

/** The stack's log, as another process would open it, until the test ends. */
export async function logOf(stack: Stack): Promise<Log> {
  const context = createContext("silent");
  const log = await (stack.mode === "embedded"
    ? openEmbeddedLog({ path: join(stack.data, "log.db"), partitions: 4 }, context)
    : openKafkaLog({ ...(services as Services), prefix: stack.prefix, partitions: 4 }, context));
  onTestFinished(() => log.close());
  return log;
}

/** The tables of a stack on Kafka, until the test ends. */
export async function tablesOf({ prefix }: { prefix: string }): Promise<Database> {
  const database = await openPostgres(
    (services as Services).database,
    schemaFor(prefix),
    createContext("silent"),
  );
  onTestFinished(() => database.close());
  return database;
}

/** All that is committed on a topic so far, in order within each partition. */
export async function readTopic<T extends Topic>(log: Log, topic: T): Promise<TopicEvents[T][]> {
  const ends = await log.ends(topic);
  const reached = ends.map(() => 0);
  const events: TopicEvents[T][] = [];
  const subscription = await log.consume({
    topics: [topic],
    from: "earliest",
    onBatch({ records, partition, next }) {
      events.push(...records.map((record) => record.event));
      reached[partition] = next;
    },
  });
  await vi.waitUntil(() => ends.every((end, partition) => reached[partition] >= end), 50_000);
  await subscription.stop();
  return events;
}

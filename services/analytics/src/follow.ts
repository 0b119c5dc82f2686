import { setTimeout as sleep } from "node:timers/promises";
import { type Consumer, consume, type LogAddress } from "@onbook/client";
import { batcher, type Logger } from "@onbook/service";
import type { Database } from "@onbook/store";
import type { Keeper } from "./lessons/keeper.ts";
import { isBeyond, type Offsets, prepareTables, storedOffsets, TOPICS } from "./tables/prepare.ts";
import { isWanted, record } from "./tables/record.ts";

const GROUP = "onbook-analytics";
/** Nobody waits for these tables, so a trickle of events is gathered into fewer transactions. */
const GATHER_MS = 250;
const TRICKLE = 20;
/** Most reviews say nothing. Their offsets are stored only this often, as reading them again does no harm. */
const UNSTORED_OFFSETS = 1000;

export interface Following {
  log: LogAddress;
  database: Database;
  alerting: boolean;
  keeper: Keeper | null;
  logger: Logger;
  onRecorded(topic: string, events: number): void;
}

export interface Follower {
  /** Whether the tables have lost something that it wrote. */
  isLost(): Promise<boolean>;
  stop(): Promise<void>;
}

/** Reads the log into the tables, from the offsets that they hold. */
export async function follow(following: Following): Promise<Follower> {
  const { log, database, alerting, keeper, logger, onRecorded } = following;
  const written: Offsets = { "agent.steps": [], "memory.reviews": [], "agent.deliveries": [] };
  const stored = batcher(async () => {
    await prepared;
    return storedOffsets(database);
  });

  const consuming = consume({
    log,
    topics: TOPICS,
    checks: true,
    group: GROUP,
    onWarning: (message) => logger.warn(`Analytics: ${message}`),
    async from(topic, partition): Promise<number> {
      written[topic][partition] = (await stored(null))?.[topic][partition] ?? 0;
      return written[topic][partition];
    },
    async onBatch(batch) {
      const { topic, partition, records, next } = batch;
      const from = written[topic][partition] ?? 0;
      const wanted = topic === "agent.steps" || records.some(({ event }) => isWanted(event));
      if (wanted || next - from >= UNSTORED_OFFSETS) {
        const forgotten = records.flatMap(({ event }) =>
          event.type === "RunForgotten" && !event.expired ? event.runId : [],
        );
        // Forgetting waits for this offset, so the lessons come first. One may also be proposed while it is stored.
        await keeper?.withdraw(forgotten);
        await record(database, batch, from, alerting, keeper?.teaches);
        written[topic][partition] = next;
        await keeper?.withdraw(forgotten);
        keeper?.wake();
      }
      onRecorded(topic, records.length);
      if (wanted && records.length < TRICKLE) await sleep(GATHER_MS);
    },
  });
  const prepared: Promise<void> = consuming.then((consumer) =>
    prepareTables(database, () => endsOf(consumer)),
  );
  await prepared.catch(async (error) => {
    await (await consuming).stop();
    throw error;
  });

  return {
    async isLost() {
      const before = structuredClone(written);
      const now = await storedOffsets(database);
      return !now || isBeyond(before, now);
    },
    stop: async () => (await consuming).stop(),
  };
}

async function endsOf(consumer: Consumer): Promise<Offsets> {
  return Object.fromEntries(
    await Promise.all(TOPICS.map(async (topic) => [topic, await consumer.ends(topic)])),
  );
}

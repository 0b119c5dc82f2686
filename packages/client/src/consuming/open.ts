import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { existsOnKafka, type Log, openEmbeddedLog, openKafkaLog, prefixed } from "@onbook/log";
import { type Context, OnbookError } from "@onbook/service";
import { pino } from "pino";
import { Registry } from "prom-client";
import type { Address } from "./options.ts";

/** Ignored, because a log that exists keeps its own count. */
const PARTITIONS = 1;

/** Opens a log that exists. A mistyped address would otherwise make an empty one, and wait on it for ever. */
export async function openExisting(address: Address, warn: (message: string) => void): Promise<Log> {
  const logger = pino({ level: "warn" }, { write: (line) => warn(JSON.parse(line).msg) });
  const context: Context = { logger, metrics: new Registry(), now: Date.now };

  if (address.data !== undefined) {
    const path = resolve(address.data, "log.db");
    if (!(await stat(path).catch(missing))?.size) {
      throw new OnbookError(`There is no log at ${path}. Set log.data to the --data folder of onbook up.`);
    }
    return openEmbeddedLog({ path, partitions: PARTITIONS }, context);
  }

  const options = { ...address, partitions: PARTITIONS };
  if (!(await existsOnKafka(options))) {
    const topic = prefixed(address.prefix, "agent.steps");
    throw new OnbookError(
      `Kafka at ${address.kafka} has no topic ${topic}. Check log.prefix, or start Onbook on it first.`,
    );
  }
  return openKafkaLog(options, context);
}

function missing(error: NodeJS.ErrnoException): null {
  if (error.code === "ENOENT" || error.code === "ENOTDIR") return null;
  throw new OnbookError(`Cannot open the log: ${error.message}.`, { cause: error });
}

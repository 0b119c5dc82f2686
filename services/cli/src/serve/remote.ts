import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { LogAddress } from "@onbook/client";
import { kafkaSettings, type Log, openKafkaLog, prefixSettings } from "@onbook/log";
import { type Context, OnbookError } from "@onbook/service";
import { type Database, databaseSettings, openPostgres, schemaFor } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import pRetry from "p-retry";
import { z } from "zod";
import { makeDataFolder } from "./embedded.ts";
import type { Defer } from "./teardown.ts";

export const remoteSettings = z.object({
  ...kafkaSettings.shape,
  ...databaseSettings.shape,
  ...prefixSettings.shape,
});
export type RemoteSettings = z.output<typeof remoteSettings>;

export interface LogAndDatabase {
  log: Log;
  database: Database;
}
export type Opening = { [Part in keyof LogAndDatabase]: Promise<LogAndDatabase[Part]> };

const ADDRESSES = ["kafka", "registry", "database"] as const;

export function isRemote(settings: RemoteSettings): boolean {
  return ADDRESSES.some((key) => settings[key] !== undefined);
}

/** The same log, as the library takes it. */
export function kafkaAddress(settings: RemoteSettings): LogAddress {
  const keys = Object.keys(remoteSettings.shape).filter((key) => /^(?:kafka|registry|prefix)/.test(key));
  return Object.fromEntries(Object.entries(settings).filter(([key]) => keys.includes(key))) as never;
}

/** Opens Kafka and Postgres. With `patience` it keeps trying until that is aborted. */
function open(settings: RemoteSettings, context: Context, defer: Defer, patience?: AbortSignal): Opening {
  const missing = ADDRESSES.filter((key) => settings[key] === undefined).map((key) => `--${key}`);
  if (missing.length > 0) {
    throw new OnbookError(
      `On Kafka, Onbook needs --kafka, --registry and --database. Add ${missing.join(" and ")}.`,
    );
  }
  const persistently = <T extends { close(): Promise<void> }>(connect: () => Promise<T>): Promise<T> => {
    const opening = pRetry(connect, {
      retries: patience ? Number.POSITIVE_INFINITY : 0,
      maxTimeout: 5000,
      signal: patience,
      onFailedAttempt: ({ error }) =>
        void (patience && context.logger.warn(`${error.message} Trying again.`)),
    });
    let opened: T | undefined;
    opening.then((part) => (opened = part)).catch(() => {});
    defer(() => opened?.close());
    return opening;
  };
  return {
    log: persistently(async () => {
      const log = await openKafkaLog(settings, context);
      if (log.lessonsFault) context.logger.warn(log.lessonsFault);
      return log;
    }),
    database: persistently(() => openPostgres(settings.database ?? "", schemaFor(settings.prefix), context)),
  };
}

export async function opened({ log, database }: Opening): Promise<LogAndDatabase> {
  const both = await Promise.all([log, database]);
  return { log: both[0], database: both[1] };
}

export function openRemote(
  settings: RemoteSettings,
  context: Context,
  defer: Defer,
): Promise<LogAndDatabase> {
  return opened(open(settings, context, defer));
}

/** Returns at once, and keeps trying: an outage must not stop agents. The log and `onbook doctor` name a wrong address. */
export async function openForGateway(
  settings: RemoteSettings & { data: string },
  context: Context,
  defer: Defer,
  stop: AbortSignal,
): Promise<Opening> {
  await makeDataFolder(settings.data);
  return open(settings, context, defer, stop);
}

/**
 * `onbook up` is what people start by hand, so a mistyped address should stop it, and an outage must not. They look
 * alike, so the data folder remembers which addresses have worked: for those this returns at once, and keeps trying.
 */
export async function openForUp(
  settings: RemoteSettings & { data: string },
  context: Context,
  defer: Defer,
  stop: AbortSignal,
): Promise<Opening> {
  await makeDataFolder(settings.data);
  const addresses = ADDRESSES.map((key) => settings[key]?.replace(/\/\/[^/]*@/, "//") ?? "");
  const marker = join(settings.data, `reached-${hashOf(...addresses).slice(0, 12)}`);
  if (existsSync(marker)) return open(settings, context, defer, stop);
  const opening = open(settings, context, defer);
  await opened(opening);
  await writeFile(marker, "");
  return opening;
}

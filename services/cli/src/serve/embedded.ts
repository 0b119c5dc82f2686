import { mkdir, rm, statfs } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Log, openEmbeddedLog } from "@onbook/log";
import { isAheadOfLog } from "@onbook/projector";
import { type Context, messageOf, OnbookError, oneLine, setting } from "@onbook/service";
import { checkTables, type Database, openPglite } from "@onbook/store";
import Sqlite from "libsql";
import { z } from "zod";
import { breakSeal, sealTables } from "./seal.ts";
import type { Defer } from "./teardown.ts";

export const DEFAULT_DATA = ".onbook";
export const LOG_FILE = "log.db";
export const TABLES_FOLDER = "tables";

export const dataSettings = z.object({
  data: setting(z.string().min(1).prefault(DEFAULT_DATA), {
    value: "DIR",
    help: "folder for the embedded log and tables, and for the gateway's spool",
  }),
});

const WORKER = new URL("./pglite-worker.js", import.meta.url);
const TEMPLATE = fileURLToPath(new URL("../empty-cluster.tar.gz", import.meta.url));
/** Enough for new tables, or for the write-ahead files that opening old ones can take. */
const ROOM_MB = 64;

export class DataInUse extends OnbookError {}

export async function makeDataFolder(data: string): Promise<void> {
  await mkdir(data, { recursive: true, mode: 0o700 }).catch((error) => {
    throw new OnbookError(`Cannot use ${data} as the data folder (${messageOf(error)}). Change --data.`);
  });
}

/** Takes the data folder for this process, and opens its log. */
export async function openLogIn(
  data: string,
  partitions: number,
  context: Context,
  defer: Defer,
): Promise<Log> {
  await makeDataFolder(data);
  defer(lock(data));
  const log = await openEmbeddedLog({ path: join(data, LOG_FILE), partitions }, context);
  defer(() => log.close());
  return log;
}

/** PGlite does not lock its folder. SQLite's lock does it instead, and the system frees that however a process ends. */
function lock(data: string): () => void {
  try {
    const file = new Sqlite(join(data, "lock"), { timeout: 0 });
    file.exec("pragma journal_mode = off; begin exclusive");
    return () => file.close();
  } catch (error) {
    if ((error as { code?: string }).code === "SQLITE_BUSY") {
      throw new DataInUse(`Another Onbook is using ${data}. Stop it, or change --data.`);
    }
    throw new OnbookError(`Cannot use ${data} as the data folder (${messageOf(error)}). Change --data.`);
  }
}

/** Opens the tables. If they are damaged or from another log it starts empty ones, for the projector to fill. */
export async function openTablesIn(
  data: string,
  log: Log,
  { logger }: Context,
  defer: Defer,
): Promise<Database> {
  const folder = join(data, TABLES_FOLDER);
  const open = (): Promise<Database> => openPglite({ folder, worker: WORKER, template: TEMPLATE });

  let database: Database | undefined;
  try {
    const trusted = breakSeal(folder);
    database = await open();
    if (!trusted) await checkTables(database);
    if (await isAheadOfLog(database, log)) throw new Error("they hold more than the log does");
  } catch (error) {
    await database?.close().catch(() => {});
    if (error instanceof OnbookError) throw error;
    await requireRoom(data);
    logger.warn(`The tables in ${folder} are damaged (${oneLine(messageOf(error), 200)}). Rebuilding them.`);
    await rm(folder, { recursive: true, force: true });
    database = await open().catch((again) => {
      throw new OnbookError(`Cannot create tables in ${folder} (${messageOf(again)}). Is the disk full?`);
    });
  }
  const opened = database;
  defer(async () => {
    await opened.close();
    sealTables(folder);
  });
  return opened;
}

/** PGlite fails alike on damaged files and on a full disk, and only damaged ones may be thrown away. */
async function requireRoom(data: string): Promise<void> {
  const { bavail, bsize } = await statfs(data);
  const freeMb = Math.floor((bavail * bsize) / 2 ** 20);
  if (freeMb >= ROOM_MB) return;
  throw new OnbookError(
    `Cannot open the tables in ${data}: the disk is full, with ${freeMb} MB left. Make ${ROOM_MB} MB free, or change --data.`,
  );
}

import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Log, openEmbeddedLog } from "@onbook/log";
import type { Topic } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { openPglite } from "@onbook/store";
import Sqlite from "libsql";
import { command } from "../../../infra/build.ts";
import { freePort } from "../../../infra/launcher/ports.ts";
import type { Logged } from "../history.ts";
import { decoderWith } from "../segments.ts";
import { filesWith, PARTITIONS, readTables, type Site } from "./site.ts";

/** One `onbook up`, with everything in the folder `data`. */
export async function embeddedSite(data: string): Promise<Site> {
  const path = join(data, "log.db");
  let log: Promise<Log> | undefined;
  return {
    stack: null,
    roles: ["up"],
    settings: { gateway_port: await freePort() },
    openLog: () => (log ??= openEmbeddedLog({ path, partitions: PARTITIONS }, createContext("silent"))),
    readLog: () => readLogFile(path),
    // Only `onbook up` can read its tables, and it brings them up to the log before it says that it has started.
    hasProjected: async () => true,
    placesOf: (secret) => filesWith(data, secret),
    async readTables() {
      const worker = pathToFileURL(join(dirname(command), "pglite-worker.js"));
      const database = await openPglite({ folder: join(data, "tables"), worker });
      return readTables(database).finally(() => database.close());
    },
    close: async () => (await log)?.close(),
  };
}

/** It shares nothing with Onbook's reader. A transaction that did not commit leaves no record here. */
async function readLogFile(path: string): Promise<Logged[]> {
  const file = new Sqlite(path, { timeout: 5000 });
  const rows = <Row>(sql: string): Row[] => file.prepare(sql).raw().all() as Row[];
  const schemas = new Map(rows<[number, string]>("select id, schema from schemas"));
  const records = rows<[Topic, number, number, ArrayBuffer]>(
    "select topic, part, position, value from records order by topic, part, position",
  );
  file.close();
  const decode = decoderWith(async (id) => schemas.get(id) as string);
  const log: Logged[] = [];
  for (const [topic, partition, offset, value] of records) {
    const event = await decode(Buffer.from(value));
    log.push({ topic, partition, offset, sentAt: event.at, fate: "committed", event });
  }
  return log;
}

import { launch } from "@onbook/infra";
import { type Log, openKafkaLog } from "@onbook/log";
import { TOPICS } from "@onbook/schemas";
import { createContext } from "@onbook/service";
import { type Database, openPostgres, quoted, readOffsets, schemaFor, shortfall } from "@onbook/store";
import { readLog } from "../segments.ts";
import { PARTITIONS, readTables, type Site } from "./site.ts";

/** Launches Kafka, a registry and Postgres for one trial. */
export async function kafkaSite(brokers: 1 | 3, report: (line: string) => void): Promise<Site> {
  const stack = await launch({ brokers, quickStart: true, report });
  const { addresses } = stack;
  const context = createContext("silent");
  let log: Promise<Log> | undefined;
  let database: Promise<Database> | undefined;
  const tables = (): Promise<Database> =>
    (database ??= openPostgres(addresses.database, schemaFor(undefined), context));
  return {
    stack,
    roles: ["gateway", "gateway", "coach", "coach", "projector", "projector", "console", "analytics"],
    settings: addresses,
    async openLog() {
      log ??= openKafkaLog({ ...addresses, partitions: PARTITIONS }, context);
      await tables();
      return log;
    },
    readLog: () => readLog(stack, TOPICS, PARTITIONS),
    hasProjected: async (ends) => shortfall(await readOffsets(await tables()), ends) === 0,
    placesOf: async (secret) => tablesWith(await tables(), secret),
    readTables: async () => readTables(await tables()),
    async close() {
      await Promise.allSettled([log?.then((it) => it.close()), database?.then((it) => it.close())]);
      await stack.stop();
    },
  };
}

async function tablesWith(database: Database, text: string): Promise<string[]> {
  const tables = await database.query<{ name: string }>(
    "select tablename as name from pg_tables where schemaname = $1",
    [database.schema],
  );
  const searches = tables.map(
    ({ name }) => `(select '${name}' as name from ${quoted(name)} t where strpos(t::text, $1) > 0 limit 1)`,
  );
  return (await database.query<{ name: string }>(searches.join(" union all "), [text])).map(
    ({ name }) => name,
  );
}

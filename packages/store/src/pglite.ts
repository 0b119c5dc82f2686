import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import PQueue from "p-queue";
import { type Database, quoted, type Sql, schemaFor, transact } from "./database.ts";
import { migrate } from "./migrate.ts";
import { createEngine, type Engine, PANIC } from "./pglite-engine.ts";
import { threadEndpoint } from "./thread-endpoint.ts";
import { storable } from "./values.ts";

export interface PgliteOptions {
  /** Without one, the tables are kept in memory. */
  folder?: string;
  /** The built `pglite-worker`. Without it PGlite runs on the caller's thread, and blocks it. */
  worker?: URL;
  /** The path of the built archive of an empty database. Without it, a new one takes seconds to create. */
  template?: string;
}

/** PGlite has no autovacuum, so this does its work, between queries. */
const VACUUM_EVERY_MS = 60_000;
const VACUUM = `vacuum (analyze) offsets, runs, banks, activity, coaches,
  analytics_offsets, analytics_runs, analytics_halves, analytics_failures`;
/** Opening takes seconds of CPU, and fails for as long as the disk is full. */
const REOPEN_EVERY_MS = 10_000;

/** Opens Postgres inside this process and brings the schema up to date. */
export async function openPglite({ folder, worker, template }: PgliteOptions = {}): Promise<Database> {
  const newEngine = (): Engine => (worker ? onThread(worker) : createEngine());
  let engine = newEngine();
  let panic: Error | undefined;
  let reopenAt = 0;
  const notePanic = (error: Error): never => {
    if (error.name === PANIC) panic = error;
    throw error;
  };
  const turns = new PQueue({ concurrency: 1 });
  const connection: Sql = {
    query: (text, parameters = []) =>
      engine.query(text, parameters.map(storable)).catch(notePanic) as Promise<never[]>,
    script: (text) => engine.script(text).catch(notePanic),
  };

  let searchPath = "";
  /** A new engine recovers from the write-ahead log, as after a crash. */
  const reopen = async (cause: Error): Promise<void> => {
    if (!folder || performance.now() < reopenAt) throw cause;
    await engine.close().catch(() => {});
    engine = newEngine();
    await engine.open(folder).catch(() => {
      reopenAt = performance.now() + REOPEN_EVERY_MS;
      throw cause;
    });
    [panic, searchPath] = [undefined, ""];
  };
  const under = (schema: string, close: () => Promise<void>): Database => {
    const inTurn = <T>(work: () => Promise<T>, priority = 0): Promise<T> =>
      turns.add(
        async () => {
          if (panic) await reopen(panic);
          if (searchPath !== schema) await connection.script(`set search_path = ${quoted(schema)}`);
          searchPath = schema;
          return work();
        },
        { priority },
      );
    return {
      schema,
      query: (text, parameters) => inTurn(() => connection.query(text, parameters)),
      script: (text) => inTurn(() => connection.script(text)),
      urgent: {
        query: (text, parameters) => inTurn(() => connection.query(text, parameters), 1),
        script: (text) => inTurn(() => connection.script(text), 1),
      },
      transaction: (work) => inTurn(() => transact(connection, work)),
      beside: (other) => under(other, async () => {}),
      close,
    };
  };

  const vacuum = setInterval(() => database.script(VACUUM).catch(() => {}), VACUUM_EVERY_MS).unref();
  const database = under(schemaFor(undefined), () => {
    clearInterval(vacuum);
    return turns.add(() => engine.close());
  });
  try {
    await engine.open(folder, template);
    await migrate(database);
    return database;
  } catch (error) {
    await database.close().catch(() => {});
    throw error;
  }
}

/** Comlink would wait for ever on a thread that has died, so its end rejects every call. */
function onThread(script: URL): Engine {
  // Postgres's data is outside the JavaScript heap, so V8's usual room for new objects would only add to the peak.
  const thread = new Worker(script, { resourceLimits: { maxYoungGenerationSizeMb: 6 } });
  const remote = wrap<Engine>(threadEndpoint(thread));
  const waiting = new Set<(error: Error) => void>();
  let death: Error | undefined;
  const die = (error: Error): void => {
    death ??= error;
    for (const reject of waiting) reject(death);
  };
  thread.on("error", die).on("exit", () => die(new Error("The embedded database has stopped.")));

  const call = <T>(send: () => Promise<T>): Promise<T> =>
    new Promise((resolve, reject) => {
      if (death) return reject(death);
      waiting.add(reject);
      send()
        .then(resolve, reject)
        .finally(() => waiting.delete(reject));
    });
  return {
    open: (folder, template) => call(() => remote.open(folder, template)),
    query: (text, parameters) => call(() => remote.query(text, parameters)),
    script: (text) => call(() => remote.script(text)),
    close: () => call(() => remote.close()).finally(() => thread.terminate()),
  };
}

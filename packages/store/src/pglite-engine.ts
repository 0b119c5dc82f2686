import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { PGlite } from "@electric-sql/pglite";
import { NUMERIC_TYPES } from "./database.ts";

/** PGlite's one connection, in calls that can cross to another thread. */
export interface Engine {
  /** `template` is the path of an archive of a database, from which a new one is unpacked. */
  open(folder: string | undefined, template?: string): Promise<void>;
  query(text: string, parameters: unknown[]): Promise<unknown[]>;
  script(text: string): Promise<void>;
  close(): Promise<void>;
}

/** The name of the error of an engine that will run nothing more. A class would not survive the way from its thread. */
export const PANIC = "PanicError";

/**
 * By default V8 optimises much of Postgres's WebAssembly after the first few queries. Opening the tables and running 200
 * queries then takes 3.4 s of CPU on Node 20, and with this budget 1.7 s. Functions that stay busy are still optimised.
 */
const OPTIMISE_ONLY_HOT_CODE = "--wasm-tiering-budget=2000000000";

export function createEngine(): Engine {
  let pglite: PGlite;
  let panic: Error | undefined;
  // Postgres panics when it cannot write its log, as on a full disk. PGlite would spin for ever on the next query.
  const run = async <T>(work: () => Promise<T>): Promise<T> => {
    if (panic) throw panic;
    try {
      return await work();
    } catch (error) {
      const { severity, message } = error as { severity?: string; message: string };
      if (severity === "PANIC") panic = Object.assign(new Error(message), { name: PANIC });
      throw panic ?? error;
    }
  };
  return {
    async open(folder, template) {
      setFlagsFromString(OPTIMISE_ONLY_HOT_CODE);
      const { PGlite } = await import("@electric-sql/pglite");
      const parsers = Object.fromEntries(Object.values(NUMERIC_TYPES).map((id) => [id, Number]));
      const isNew = !folder || !existsSync(join(folder, "PG_VERSION"));
      const archive = isNew && template && new File([await readFile(template)], basename(template));
      pglite = await PGlite.create({ dataDir: folder, parsers, ...(archive && { loadDataDir: archive }) });
    },
    query: (text, parameters) => run(async () => (await pglite.query(text, parameters)).rows),
    script: (text) => run(async () => void (await pglite.exec(text))),
    close: () => run(() => pglite.close()),
  };
}

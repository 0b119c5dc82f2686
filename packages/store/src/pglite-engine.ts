import type { PGlite } from "@electric-sql/pglite";
import { NUMERIC_TYPES } from "./database.ts";

/** PGlite's one connection, in calls that can cross to another thread. */
export interface Engine {
  open(folder: string | undefined): Promise<void>;
  query(text: string, parameters: unknown[]): Promise<unknown[]>;
  script(text: string): Promise<void>;
  close(): Promise<void>;
}

export function createEngine(): Engine {
  let pglite: PGlite;
  return {
    async open(folder) {
      const { PGlite } = await import("@electric-sql/pglite");
      const parsers = Object.fromEntries(Object.values(NUMERIC_TYPES).map((id) => [id, Number]));
      pglite = await PGlite.create({ dataDir: folder, parsers });
    },
    query: async (text, parameters) => (await pglite.query(text, parameters)).rows,
    script: async (text) => void (await pglite.exec(text)),
    close: () => pglite.close(),
  };
}

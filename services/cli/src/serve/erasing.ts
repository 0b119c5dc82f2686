import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Eraser } from "@onbook/log";
import { LESSONS_TOPIC, type Topic } from "@onbook/schemas";
import { type Context, messageOf, repeat, type Service } from "@onbook/service";
import { dropSchema, readAnalyticsOffsets, readOffsets, scrubPglite, shortfall } from "@onbook/store";
import PQueue from "p-queue";
import { TABLES_FOLDER } from "./embedded.ts";
import type { LogAndDatabase } from "./remote.ts";

const POLL_MS = 1000;

export interface Erasing extends Service {
  /** Resolves once no file in the data folder holds the text of any run that has been forgotten so far. */
  finish(): Promise<void>;
  /** Runs a rebuild between erasures, because it holds a second copy of the tables. */
  between<T>(work: () => Promise<T>): Promise<T>;
}

/** Carries out, in an embedded data folder, the erasures that its log has noted. Every step of one can be repeated. */
export function startErasing(
  { log, database }: LogAndDatabase,
  eraser: Eraser,
  data: string,
  clearSpool: () => Promise<boolean>,
  { logger }: Context,
): Erasing {
  const turns = new PQueue({ concurrency: 1 });
  const stopping = new AbortController();

  const awaitTables = async (topic: Topic, readers: (typeof readOffsets)[]): Promise<void> => {
    const ends = { [topic]: await log.ends(topic) };
    for (const read of readers) {
      while (shortfall(await read(database), ends) > 0)
        await sleep(50, undefined, { signal: stopping.signal });
    }
  };

  const erasePending = async (): Promise<void> => {
    const asked = eraser.pending();
    if (asked.length === 0) return;
    await awaitTables("agent.steps", [readOffsets, readAnalyticsOffsets]);
    // By now the analytics have withdrawn the lessons that rested on these runs.
    const erasures = [
      ...asked.filter(({ kind }) => kind !== "lesson"),
      ...eraser.pending().filter(({ kind }) => kind === "lesson"),
    ];
    await awaitTables(LESSONS_TOPIC, [readOffsets]);
    if (!(await clearSpool())) throw new Error("the gateway could not read the tables in time");
    await eraser.erase(erasures);
    if (erasures.every(({ kind }) => kind === "expired")) {
      // New runs reuse the room of expired ones.
      await database.script("vacuum");
      await database.script("checkpoint");
    } else {
      await eraser.compact();
      // A rebuild that was cut short leaves its tables behind.
      for (const copy of ["rebuild", "verify"]) await dropSchema(database, `${database.schema}_${copy}`);
      await scrubPglite(database, join(data, TABLES_FOLDER));
    }
    await eraser.finish(erasures);
  };

  const finish = (): Promise<void> => turns.add(erasePending);
  let lastFailure = "";
  const loop = repeat(POLL_MS, finish, (error) => {
    if (stopping.signal.aborted || messageOf(error) === lastFailure) return;
    lastFailure = messageOf(error);
    logger.error(`Cannot erase forgotten runs from ${data} (${lastFailure}). Trying again.`);
  });
  return {
    finish,
    between: (work) => turns.add(work),
    async stop() {
      stopping.abort();
      await loop.stop();
      await turns.onIdle();
    },
  };
}

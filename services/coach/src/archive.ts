import type { StepArchive } from "@onbook/memory";
import { type Sql, stepArchiveOf } from "@onbook/store";
import PQueue from "p-queue";

/** Loading a run needs the same connections, and a step's verdict waits for that. */
const QUERIES_AT_ONCE = 2;
const MOST_WAITING = 1000;

/** The tables' steps, read by a few queries at a time. While Postgres hangs, no more than so many wait for it. */
export function limitedArchive(sql: Sql): StepArchive {
  const archive = stepArchiveOf(sql);
  const queue = new PQueue({ concurrency: QUERIES_AT_ONCE });
  const inTurn = <T>(query: () => Promise<T>): Promise<T> =>
    queue.size < MOST_WAITING ? queue.add(query) : Promise.reject(new Error("too many queries are waiting"));
  return {
    newest: (...given) => inTurn(() => archive.newest(...given)),
    match: (...given) => inTurn(() => archive.match(...given)),
    read: (...given) => inTurn(() => archive.read(...given)),
  };
}

import type { Log } from "@onbook/log";
import { makeEvent } from "@onbook/schemas";
import { type Context, messageOf, repeat, type Service } from "@onbook/service";
import {
  advanceHorizon,
  type Database,
  dropExpiredHashes,
  findExpiredRuns,
  type Offsets,
  readOffsets,
  shortfall,
} from "@onbook/store";
import { endsOf } from "./ends.ts";

const RUNS_A_SWEEP = 5000;
const SHORTEST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

/** Forgets, through the log, each run to which nothing has happened for `retention` milliseconds. */
export function startExpiry(
  { log, database }: { log: Log; database: Database },
  retention: number,
  { logger, now }: Context,
): Service {
  /** A run may only seem quiet, so a sweep goes by a time up to which the tables are known to hold the log. */
  let mark: { at: number; ends: Offsets } | null = null;

  const sweep = async (): Promise<void> => {
    if (mark && shortfall(await readOffsets(database), mark.ends) > 0) return;
    if (mark) await expireBefore(mark.at - retention);
    mark = { at: now(), ends: await endsOf(log) };
  };

  const expireBefore = async (horizon: number): Promise<void> => {
    await advanceHorizon(database, horizon, now());
    const runIds = await findExpiredRuns(database, horizon, RUNS_A_SWEEP);
    if (runIds.length > 0)
      await log.publish(
        runIds.map((runId) => makeEvent("RunForgotten", { runId, at: now(), expired: true })),
      );

    // An id stays taken for as long as the log holds its `RunForgotten`, or a rebuild would drop a new run with it.
    await log.eraser?.dropExpired(horizon);
    const keptFor = log.eraser ? retention : await log.keptFor();
    if (keptFor !== null) await dropExpiredHashes(database, horizon + retention - keptFor);
  };

  return repeat(Math.min(Math.max(retention / 20, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS), sweep, (error) =>
    logger.warn(`Cannot expire old runs: ${messageOf(error)}`),
  );
}

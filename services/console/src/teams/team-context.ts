import { createContext, qualifiedRunId } from "@onbook/service";
import { readOwnership, teamDatabase } from "@onbook/store";
import type { FastifyRequest } from "fastify";
import { ApiError, type ConsoleContext } from "../api.ts";
import { FLEET_ONLY, teamLog } from "./team-log.ts";

/**
 * What the routes of one team's API work with. This is the one place where teams are kept apart: the routes are the
 * fleet's own, and hold nothing by which to reach another team. Each part is listed, so a new one must be thought about.
 */
export function teamContext(fleet: ConsoleContext, team: string): ConsoleContext {
  const { logger, now, secrets, failurePatterns, gatewayUrl, erase } = fleet;
  return {
    ...{ team, logger, now, secrets, failurePatterns, gatewayUrl, erase },
    metrics: createContext("silent").metrics,
    database: teamDatabase(fleet.database, team),
    log: teamLog(fleet.log, fleet.database, team),
    rebuild: () => Promise.reject(new ApiError(403, FLEET_ONLY)),
    hasStaleTokens: () => false,
  };
}

/** Lets a team name a run by the id that it chose, even where the run had to be given `ID@TEAM`. */
export async function findChosenId(
  { database, team }: ConsoleContext,
  request: FastifyRequest,
): Promise<void> {
  const params = request.params as { id?: string };
  if (team === null || params.id === undefined || !request.routeOptions.url?.startsWith("/api/runs/")) return;
  const [qualified] = await readOwnership(database, [qualifiedRunId(params.id, team)]);
  if (qualified && (await readOwnership(database, [params.id])).length === 0) params.id = qualified.id;
}

import { Readable } from "node:stream";
import { LIVE } from "@onbook/schemas";
import { chooseRuns, readCoaches, readWholeRun, type Sql } from "@onbook/store";
import { toAtif, type WholeRun } from "@onbook/transcripts";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, generation, id, labelQuery, streamOf } from "../api.ts";
import { eventLines } from "../event-lines.ts";
import { pricing } from "../shapes/index.ts";
import { heldRoutes } from "./held.ts";
import { requireRun } from "./runs.ts";

const exportQuery = z.object({
  format: z.enum(["atif", "events"]).default("atif"),
  run: z
    .union([id, z.array(id)])
    .default([])
    .transform((runs) => [runs].flat()),
  label: labelQuery,
  generation,
});

async function* atifLines(sql: Sql, runIds: string[], inGeneration: string): AsyncGenerator<string> {
  for (const runId of runIds) {
    // Null for a run that was forgotten since the export began.
    const run = await readWholeRun<WholeRun>(sql, runId, inGeneration);
    if (run) yield `${JSON.stringify(toAtif(run))}\n`;
  }
}

/** What `onbook import` and `onbook export` need. */
export function transferRoutes(api: Api, context: ConsoleContext): void {
  const { database } = context;
  heldRoutes(api, context);

  api.get(
    "/import/pricing",
    {
      schema: {
        summary: "Whether a coach runs, and the settings that decide what its reviews cost",
        response: { 200: pricing },
      },
    },
    async () => {
      const [coach] = await readCoaches(database);
      return { running: coach !== undefined, pricing: coach?.pricing ?? null };
    },
  );

  api.get(
    "/export",
    {
      exposeHeadRoute: false,
      schema: {
        summary: "JSON Lines: one run a line as ATIF, or one event a line",
        querystring: exportQuery,
        ...streamOf("application/x-ndjson", "One JSON value a line"),
      },
    },
    async ({ query }, reply) => {
      for (const runId of query.run) await requireRun(database, runId, query.generation);
      const runIds = await chooseRuns(database, query.run, query.label, query.generation);
      if (runIds.length === 0 && query.generation !== LIVE) {
        throw new ApiError(404, `No such run has a generation "${query.generation}".`);
      }
      const all = query.run.length === 0 && Object.keys(query.label).length === 0;
      const lines =
        query.format === "events"
          ? eventLines(context, all ? null : new Set(runIds))
          : Readable.from(atifLines(database, runIds, query.generation), { objectMode: false });
      return reply.type("application/x-ndjson").send(lines);
    },
  );
}

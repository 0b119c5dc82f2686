import { readAnalyticsOffsets, readFailures, readLoops, readRunsWithFailure } from "@onbook/store";
import { z } from "zod";
import {
  type Api,
  type ConsoleContext,
  cursorOf,
  id,
  labelQuery,
  nextAfter,
  pageSize,
  stepNumber,
} from "../api.ts";
import { failure, failureInRun, loop, next } from "../shapes/index.ts";

/** What the analytics service has found. */
export function failureRoutes(api: Api, { database }: ConsoleContext): void {
  api.get(
    "/failures",
    {
      schema: {
        summary: "Failures that recur, those met by the most runs first",
        querystring: z.object({
          label: labelQuery,
          limit: pageSize,
          cursor: cursorOf(z.tuple([stepNumber, z.string()])),
        }),
        response: {
          200: z.object({
            analysed: z.boolean().describe("False if analytics has never run"),
            failures: z.array(failure),
            next,
          }),
        },
      },
    },
    async ({ query }) => {
      const failures = await readFailures(database, query.label, query.limit + 1, query.cursor);
      const analysed = Object.keys(await readAnalyticsOffsets(database)).length > 0;
      return { analysed, failures, next: nextAfter(failures, query.limit, (last) => [last.runs, last.id]) };
    },
  );

  api.get(
    "/failures/:id/runs",
    {
      schema: {
        summary: "The runs that met a failure, the latest first",
        params: z.object({ id }),
        querystring: z.object({
          label: labelQuery,
          limit: pageSize,
          cursor: cursorOf(z.tuple([z.iso.datetime(), z.string()])),
        }),
        response: { 200: z.object({ runs: z.array(failureInRun), next }) },
      },
    },
    async ({ params, query }) => {
      const runs = await readRunsWithFailure(database, params.id, query.label, query.limit + 1, query.cursor);
      return { runs, next: nextAfter(runs, query.limit, (last) => [last.lastAt, last.runId]) };
    },
  );

  api.get(
    "/loops",
    {
      schema: {
        summary: "Calls that a run repeated with the same result, the latest first",
        querystring: z.object({
          label: labelQuery,
          limit: pageSize,
          cursor: cursorOf(z.tuple([z.iso.datetime(), z.string(), z.string()])),
        }),
        response: { 200: z.object({ loops: z.array(loop), next }) },
      },
    },
    async ({ query }) => {
      const loops = await readLoops(database, query.label, query.limit + 1, query.cursor);
      return { loops, next: nextAfter(loops, query.limit, (last) => [last.lastAt, last.runId, last.id]) };
    },
  );
}

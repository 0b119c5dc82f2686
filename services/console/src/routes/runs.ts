import { LIVE } from "@onbook/schemas";
import { type RunDetail, readBank, readReviews, readRun, readRuns, readSteps, type Sql } from "@onbook/store";
import { z } from "zod";
import {
  type Api,
  ApiError,
  cursorOf,
  generation,
  id,
  labelQuery,
  nextAfter,
  type Parts,
  pageSize,
  runParams,
  stepNumber,
} from "../api.ts";

/** The run, or a 404 if it or its bank in that generation does not exist. */
export async function requireRun(sql: Sql, runId: string, inGeneration: string = LIVE): Promise<RunDetail> {
  const run = await readRun(sql, runId);
  if (!run) throw new ApiError(404, `There is no run "${runId}". See onbook runs.`);
  if (run.generations.includes(inGeneration)) return run;
  throw new ApiError(
    404,
    `Run "${runId}" has no generation "${inGeneration}". It has: ${run.generations.join(", ")}.`,
  );
}

export function runRoutes(api: Api, { database }: Parts): void {
  const listing = z.object({
    label: labelQuery,
    search: z.string().max(200).optional(),
    parent: id.optional(),
    limit: pageSize,
    cursor: cursorOf(z.tuple([z.iso.datetime(), z.string()])),
  });
  api.get(
    "/runs",
    { schema: { summary: "Runs, the most recently active first", querystring: listing } },
    async ({ query }) => {
      const runs = await readRuns(database, { ...query, labels: query.label }, query.limit + 1, query.cursor);
      return { runs, next: nextAfter(runs, query.limit, (run) => [run.lastAt, run.id]) };
    },
  );

  api.get("/runs/:id", { schema: { summary: "One run", params: runParams } }, ({ params }) =>
    requireRun(database, params.id),
  );

  api.get(
    "/runs/:id/bank",
    {
      schema: {
        summary: "A run's bank, now or after the review of step `at`",
        params: runParams,
        querystring: z.object({ at: stepNumber.optional(), generation }),
      },
    },
    async ({ params, query }) => {
      const { observed } = await requireRun(database, params.id, query.generation);
      if (query.at !== undefined && query.at > observed) {
        throw new ApiError(404, `Run "${params.id}" has no step ${query.at}. Its last is ${observed}.`);
      }
      return readBank(database, params.id, query.generation, query.at);
    },
  );

  const page = z.object({ limit: pageSize, cursor: cursorOf(stepNumber.max(2 ** 30)) });
  api.get(
    "/runs/:id/steps",
    { schema: { summary: "A run's steps, each with its action", params: runParams, querystring: page } },
    async ({ params, query: { limit, cursor = 0 } }) => {
      await requireRun(database, params.id);
      const steps = await readSteps(database, params.id, cursor + 1, cursor + limit + 1);
      return { steps, next: nextAfter(steps, limit, (step) => step.number) };
    },
  );

  api.get(
    "/runs/:id/reviews",
    {
      schema: {
        summary: "A run's reviews, each with its edits and what became of its reminder",
        params: runParams,
        querystring: page.extend({ generation }),
      },
    },
    async ({ params, query }) => {
      await requireRun(database, params.id, query.generation);
      const bank = { runId: params.id, generation: query.generation };
      const reviews = await readReviews(database, bank, query.cursor ?? 0, query.limit + 1);
      return { reviews, next: nextAfter(reviews, query.limit, (review) => review.lastStep) };
    },
  );
}

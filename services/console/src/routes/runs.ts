import { LIVE } from "@onbook/schemas";
import {
  type RunDetail,
  rankOf,
  readBank,
  readEntry,
  readLoopingRuns,
  readOperatorActions,
  readOutline,
  readRankedRuns,
  readReviews,
  readRun,
  readRuns,
  readSteps,
  type Sql,
  withEntries,
  withLoops,
  withStops,
  withWithholding,
} from "@onbook/store";
import { z } from "zod";
import {
  type Api,
  ApiError,
  type ConsoleContext,
  cursorOf,
  generation,
  id,
  idInPath,
  labelQuery,
  nextAfter,
  pageSize,
  runParams,
  stepNumber,
} from "../api.ts";
import * as shapes from "../shapes/index.ts";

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

export function runRoutes(api: Api, { database }: ConsoleContext): void {
  const { next } = shapes;
  api.get(
    "/runs",
    {
      schema: {
        summary: "Runs, the most recently active first",
        querystring: z.object({
          label: labelQuery,
          search: z.string().max(200).optional().describe("Words of the id or the task, in any order"),
          outcome: z
            .enum(["passed", "failed", "none"])
            .optional()
            .describe("A pass is a reward of 1 or more"),
          parent: id.optional(),
          state: z
            .enum(["all", "attention", "live", "ended"])
            .optional()
            .describe("With this, runs that need attention come first, then the other live ones"),
          limit: pageSize,
          cursor: cursorOf(z.tuple([z.iso.datetime(), z.string(), z.number()])),
        }),
        response: { 200: z.object({ runs: z.array(shapes.runSummary), next }) },
      },
    },
    async ({ query: { label, state, limit, cursor, ...rest } }) => {
      const filter = { ...rest, labels: label };
      const looping = await readLoopingRuns(database);
      const found = await (state
        ? readRankedRuns(database, { ...filter, state, looping }, limit + 1, cursor)
        : readRuns(database, filter, limit + 1, cursor && [cursor[0], cursor[1]]));
      const runs = await withStops(database, withLoops(found, looping));
      return { runs, next: nextAfter(runs, limit, rankOf) };
    },
  );

  api.get(
    "/runs/:id",
    { schema: { summary: "One run", params: runParams, response: { 200: shapes.run } } },
    async ({ params }) => {
      const runs = withLoops([await requireRun(database, params.id)], await readLoopingRuns(database));
      return (await withStops(database, runs))[0];
    },
  );

  api.get(
    "/runs/:id/outline",
    {
      schema: {
        summary: "Where a run's failures, reminders, operators' edits and sub-agents are",
        params: runParams,
        querystring: z.object({ generation }),
        response: { 200: shapes.outline },
      },
    },
    async ({ params, query }) => {
      await requireRun(database, params.id, query.generation);
      return readOutline(database, { runId: params.id, generation: query.generation });
    },
  );

  api.get(
    "/runs/:id/actions",
    {
      schema: {
        summary: "What operators did to a run, each under their token's name, the latest first",
        params: runParams,
        querystring: z.object({ limit: pageSize }),
        response: { 200: z.object({ actions: z.array(shapes.operatorAction) }) },
      },
    },
    async ({ params, query }) => {
      await requireRun(database, params.id);
      return { actions: await readOperatorActions(database, params.id, query.limit) };
    },
  );

  api.get(
    "/runs/:id/bank",
    {
      schema: {
        summary: "A run's bank, now or after the review of step `at`",
        params: runParams,
        querystring: z.object({ at: stepNumber.optional(), generation }),
        response: { 200: shapes.bank },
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

  api.get(
    "/runs/:id/entries/:entryId",
    {
      schema: {
        summary: "An entry as it last stood, now or by step `at`, even if it has been deleted",
        params: runParams.extend({ entryId: idInPath }),
        querystring: z.object({ at: stepNumber.optional(), generation }),
        response: { 200: shapes.entry },
      },
    },
    async ({ params: { id: runId, entryId }, query }) => {
      const entry = await readEntry(database, { runId, generation: query.generation }, entryId, query.at);
      if (!entry) throw new ApiError(404, `Run "${runId}" had no entry "${entryId}" by then.`);
      return entry;
    },
  );

  const place = stepNumber.max(2 ** 30);
  const page = z.object({
    from: place.min(1).default(1).describe("The step to begin at, where there is no cursor"),
    limit: pageSize,
    cursor: cursorOf(place),
  });
  api.get(
    "/runs/:id/steps",
    {
      schema: {
        summary: "A run's steps, each with its action",
        params: runParams,
        querystring: page,
        response: { 200: z.object({ steps: z.array(shapes.step), next }) },
      },
    },
    async ({ params, query: { from, limit, cursor = from - 1 } }) => {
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
        response: { 200: z.object({ reviews: z.array(shapes.review), next }) },
      },
    },
    async ({ params, query: { generation, from, limit, cursor = from - 1 } }) => {
      await requireRun(database, params.id, generation);
      const bank = { runId: params.id, generation };
      const reviews = await readReviews(database, bank, cursor, limit + 1);
      const next = nextAfter(reviews, limit, (review) => review.lastStep);
      return { reviews: await withWithholding(database, await withEntries(database, bank, reviews)), next };
    },
  );
}

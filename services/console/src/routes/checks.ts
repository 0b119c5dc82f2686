import { readChecks } from "@onbook/store";
import { z } from "zod";
import { type Api, type ConsoleContext, generation, pageSize, runParams, stepNumber } from "../api.ts";
import { check } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

export function checkRoutes(api: Api, { database }: ConsoleContext): void {
  api.get(
    "/runs/:id/checks",
    {
      schema: {
        summary: "The checks of a run's steps, each with the reply that it looked at and what came of it",
        params: runParams,
        querystring: z.object({
          generation,
          from: stepNumber
            .max(2 ** 30)
            .default(1)
            .describe("The first step"),
          limit: pageSize.describe("How many steps"),
        }),
        response: { 200: z.object({ checks: z.array(check) }) },
      },
    },
    async ({ params, query: { generation, from, limit } }) => {
      await requireRun(database, params.id, generation);
      return { checks: await readChecks(database, { runId: params.id, generation }, from, from + limit - 1) };
    },
  );
}

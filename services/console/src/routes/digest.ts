import { readSections } from "@onbook/store";
import { z } from "zod";
import { type Api, type ConsoleContext, generation, runParams, stepNumber } from "../api.ts";
import { digestSection } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

export function digestRoutes(api: Api, { database }: ConsoleContext): void {
  api.get(
    "/runs/:id/digest",
    {
      schema: {
        summary: "A long run's old steps, compressed in layers, now or at step `at`",
        params: runParams,
        querystring: z.object({ at: stepNumber.max(2 ** 30).optional(), generation }),
        response: { 200: z.object({ sections: z.array(digestSection) }) },
      },
    },
    async ({ params, query: { at, generation } }) => {
      await requireRun(database, params.id, generation);
      return { sections: await readSections(database, { runId: params.id, generation }, at) };
    },
  );
}

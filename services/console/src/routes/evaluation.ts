import { Readable } from "node:stream";
import { scoreOf } from "@onbook/evaluation";
import { overrides } from "@onbook/memory";
import { LIVE } from "@onbook/schemas";
import { chooseRuns, findCustomPrompts, readClaimed, readTurns, type Sql } from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, generation, id, labelQuery, streamOf } from "../api.ts";
import { chatLines } from "../chat-lines.ts";
import { claimed, score } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

const selection = z.object({ runs: z.array(id).default([]), label: labelQuery, generation });

async function runsOf(sql: Sql, { runs, label, generation }: z.output<typeof selection>): Promise<string[]> {
  for (const runId of runs) await requireRun(sql, runId, generation);
  const runIds = await chooseRuns(sql, runs, label, generation);
  if (runIds.length > 0 || generation === LIVE) return runIds;
  throw new ApiError(404, `No such run has a generation "${generation}".`);
}

/** Attaching rewards, scoring a generation, and the data to train a memory model on. */
export function evaluationRoutes(api: Api, { database }: ConsoleContext): void {
  api.post(
    "/attach/runs",
    {
      config: { readsOnly: true },
      bodyLimit: 16 * 2 ** 20,
      schema: {
        summary:
          "Which of these runs exist, and which runs hold these reply ids, tool call ids or SHA-256s of a reply's text",
        body: z.object({ runs: z.array(z.string()), traces: z.array(z.string()) }),
        response: { 200: claimed },
      },
    },
    ({ body }) => readClaimed(database, body.runs, body.traces),
  );

  api.post(
    "/score",
    {
      config: { readsOnly: true },
      schema: {
        summary: "How well a generation chose when to speak. A null reference is operators' ratings",
        body: selection.extend({ reference: generation.nullable() }),
        response: { 200: score },
      },
    },
    async ({ body }) => {
      const { generation, reference } = body;
      const runIds = await runsOf(database, body);
      if (reference !== null) await runsOf(database, { ...body, generation: reference });
      const { turns, unjudged } = await readTurns(database, runIds, generation, reference);
      return { generation, reference, ...scoreOf(turns), unjudged };
    },
  );

  api.post(
    "/export/chat",
    {
      config: { readsOnly: true },
      schema: {
        summary: "JSON Lines: the memory model's prompts, each with the reply to learn",
        body: selection.extend({
          minReward: z.number().optional(),
          rating: z.enum(["helpful", "rated"]).optional(),
          holdout: z.number().min(0).max(1).default(0.2),
          holdoutTasks: z.array(z.string()).default([]),
          settings: overrides.default({}),
        }),
        ...streamOf("application/x-ndjson", "One example a line"),
      },
    },
    async ({ body }, reply) => {
      const runIds = await runsOf(database, body);
      // Checked here, since an error cannot be told once the lines have begun.
      const custom = body.settings.prompts
        ? null
        : await findCustomPrompts(database, runIds, body.generation);
      if (custom !== null) {
        throw new ApiError(
          400,
          `Run ${custom} was reviewed with prompts of your own, which the log does not hold. Pass --prompts.`,
        );
      }
      const lines = chatLines(database, runIds, body);
      return reply.type("application/x-ndjson").send(Readable.from(lines, { objectMode: false }));
    },
  );
}

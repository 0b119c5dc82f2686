import { Readable } from "node:stream";
import { evaluate, scoreOf } from "@onbook/evaluation";
import { dollarsFor, type MemorySettings, memorySettings, overrides, priceOf } from "@onbook/memory";
import { LIVE } from "@onbook/schemas";
import { oneLine } from "@onbook/service";
import {
  chooseRuns,
  findCustomPrompts,
  readClaimed,
  readTrials,
  readTurns,
  type Spend,
  type Sql,
} from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, generation, id, labelQuery, type Parts, streamOf } from "../api.ts";
import { chatLines } from "../chat-lines.ts";
import { claimed, evaluation, score } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

const MOST_VALUES = 50;

const selection = z.object({ runs: z.array(id).default([]), label: labelQuery, generation });

async function runsOf(sql: Sql, { runs, label, generation }: z.output<typeof selection>): Promise<string[]> {
  for (const runId of runs) await requireRun(sql, runId, generation);
  const runIds = await chooseRuns(sql, runs, label, generation);
  if (runIds.length > 0 || generation === LIVE) return runIds;
  throw new ApiError(404, `No such run has a generation "${generation}".`);
}

/** The gateway records tokens and no price, so those are priced here. Null if any call's cost stays unknown. */
function agentCost(spends: Spend[], prices: MemorySettings["prices"]): number | null {
  const costs = spends.map(({ model, usd, usage }) => {
    const price = priceOf({ prices }, model ?? "");
    return usd ?? (usage && price ? dollarsFor(usage, price) : null);
  });
  return costs.reduce(
    (total, cost) => (total === null || cost === null ? null : total + cost),
    spends[0] ? 0 : null,
  );
}

const evalQuery = z.object({
  by: id.default("arm"),
  baseline: id.default("off"),
  label: labelQuery,
  domainLabel: id.default("domain"),
  passAt: z.coerce.number().default(1),
  prices: memorySettings.shape.prices,
});

/** Whether memory helps, and the data to train it on. */
export function evaluationRoutes(api: Api, { database }: Parts): void {
  api.get(
    "/eval",
    {
      schema: {
        summary: "Outcomes under each value of a label against a baseline, task by task",
        querystring: evalQuery,
        response: { 200: evaluation },
      },
    },
    async ({ query }) => {
      const { by, baseline, passAt } = query;
      const stored = await readTrials(database, by, query.domainLabel, query.label);
      const values = [...new Set(stored.map(({ value }) => value))].sort();
      if (values.length === 0) throw new ApiError(404, `No run has a label "${by}".`);
      if (!values.includes(baseline)) {
        throw new ApiError(
          404,
          `No run has ${by}=${baseline}. The baseline can be ${oneLine(values.join(", "), 400)}.`,
        );
      }
      if (values.length > MOST_VALUES) {
        throw new ApiError(
          400,
          `The label "${by}" has ${values.length} values, and at most ${MOST_VALUES} are compared.`,
        );
      }
      const trials = stored.map(({ spends, ...trial }) => ({
        ...trial,
        agentUsd: agentCost(spends, query.prices),
      }));
      return { by, baseline, ...evaluate(trials, baseline, passAt) };
    },
  );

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

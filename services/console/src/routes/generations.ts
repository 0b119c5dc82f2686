import { isDeepStrictEqual } from "node:util";
import { type Estimate, estimate, memorySettings, type Overrides, overrides } from "@onbook/memory";
import { LIVE, makeEvent } from "@onbook/schemas";
import {
  compareGenerations,
  compareRun,
  type Replayable,
  readCoaches,
  readDifferingRuns,
  readGenerations,
  readReplayable,
  readRun,
  readSteps,
  type Sql,
} from "@onbook/store";
import { z } from "zod";
import {
  type Api,
  ApiError,
  type ConsoleContext,
  cursorOf,
  id,
  nextAfter,
  pageSize,
  runParams,
} from "../api.ts";
import { publish } from "../publish.ts";
import { comparison, generationSummary, replayPlan, runComparison } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

/** An estimate builds every prompt, so it goes by the first steps of a few runs. */
const SAMPLE = { runs: 10, steps: 100 };
const MOST_RUNS = 100_000;
const RUNS_A_PUBLISH = 200;

const replay = z.strictObject({
  generation: id.refine((name) => name !== LIVE, `must not be "${LIVE}"`),
  settings: overrides.default({}),
  runs: z.array(id).optional(),
  labels: z
    .record(z.string(), z.union([z.string().transform((value) => [value]), z.array(z.string())]))
    .optional()
    .describe("For each key, a value or a list of which any will do"),
  since: z.iso.datetime().optional(),
  until: z.iso.datetime().optional(),
  missed: id
    .optional()
    .describe("Only runs that this generation left unreviewed for a spent budget or a failing model"),
  dryRun: z.boolean().default(false),
});

export function generationRoutes(api: Api, context: ConsoleContext): void {
  const { database, now } = context;
  api.get(
    "/generations",
    {
      schema: {
        summary: "The generations that replays have made",
        response: { 200: z.object({ generations: z.array(generationSummary) }) },
      },
    },
    async () => ({
      generations: (await readGenerations(database)).map((found) => ({
        ...found,
        settings: parsed(found.settings),
      })),
    }),
  );

  api.post(
    "/replays",
    {
      schema: {
        summary: "Review runs again into a generation, or with `dryRun` say what that would take",
        body: replay,
        response: { 200: replayPlan },
      },
    },
    async ({ operator, body: { generation, dryRun, ...body } }) => {
      const settings = JSON.stringify(body.settings);
      const existing = (await readGenerations(database)).find(({ name }) => name === generation);
      if (existing && !isDeepStrictEqual(parsed(existing.settings), parsed(settings))) {
        throw new ApiError(
          409,
          `Generation "${generation}" was made with other settings. Choose another name.`,
        );
      }
      const runs = await readReplayable(database, { ...body, ids: body.runs }, generation, MOST_RUNS + 1);
      if (runs.length > MOST_RUNS)
        throw new ApiError(400, `One replay takes at most ${MOST_RUNS} runs. Narrow it.`);
      if (runs.length === 0) throw new ApiError(404, "No run with a step matches. See onbook runs.");
      const found = new Set(runs.map((run) => run.id));
      for (const runId of body.runs ?? []) if (!found.has(runId)) await requireRun(database, runId);

      const plan = { runs: [...found], steps: runs.reduce((sum, run) => sum + run.steps, 0) };
      if (dryRun)
        return {
          ...plan,
          estimate: await estimateOf(database, runs, plan.steps, body.settings),
          offsets: [],
        };
      let offsets: number[] = [];
      const events = plan.runs.map((runId) =>
        makeEvent("ReplayRequested", { runId, at: now(), generation, settings }),
      );
      while (events.length > 0)
        ({ offsets } = await publish(context, events.splice(0, RUNS_A_PUBLISH), { operator }));
      return { ...plan, estimate: null, offsets };
    },
  );

  const pair = z.object({ a: id.default(LIVE), b: id });
  api.get(
    "/diff",
    {
      schema: {
        summary: "Two generations over the runs in both",
        querystring: pair.extend({ limit: pageSize, cursor: cursorOf(z.string()) }),
        response: { 200: comparison },
      },
    },
    async ({ query }) => {
      const names = [LIVE, ...(await readGenerations(database)).map(({ name }) => name)];
      const unknown = [query.a, query.b].find((name) => !names.includes(name));
      if (unknown)
        throw new ApiError(404, `There is no generation "${unknown}". There are: ${names.join(", ")}.`);
      const [totals, { count, runs }] = await Promise.all([
        compareGenerations(database, query.a, query.b),
        readDifferingRuns(database, [query.a, query.b], query.limit + 1, query.cursor),
      ]);
      const next = nextAfter(runs, query.limit, (run) => run.id);
      return { ...totals, differingCount: count, differing: runs, next };
    },
  );

  api.get(
    "/runs/:id/diff",
    {
      schema: {
        summary: "One run's verdicts and banks in two generations",
        params: runParams,
        querystring: pair,
        response: { 200: runComparison },
      },
    },
    async ({ params, query: { a, b } }) => {
      for (const generation of [a, b]) await requireRun(database, params.id, generation);
      return compareRun(database, a, b, params.id);
    },
  );
}

/** Anyone may write a replay's request to the log, so its settings may not be JSON. */
function parsed(settings: string): unknown {
  try {
    return JSON.parse(settings);
  } catch {
    return null;
  }
}

/** Null if no coach is running, as it is the coach's settings that a replay changes. */
async function estimateOf(
  sql: Sql,
  runs: Replayable[],
  steps: number,
  changes: Overrides,
): Promise<Estimate | null> {
  const [coach] = await readCoaches(sql);
  if (!coach) return null;
  const own = coach.pricing ?? memorySettings.parse({ memoryModel: "rules" });
  const settings = { ...own, byLabel: [...(own.byLabel ?? []), { labels: {}, settings: changes }] };
  const total = { reviews: 0, tokens: 0, usd: 0 as number | null, steps: 0 };
  const stride = Math.ceil(runs.length / SAMPLE.runs);
  for (const { id: runId } of runs.filter((_, index) => index % stride === 0)) {
    const run = await readRun(sql, runId);
    if (!run) continue;
    const sample = await readSteps(sql, runId, 1, SAMPLE.steps);
    const { reviews, tokens, usd } = estimate(settings, {}, { ...run, task: run.task ?? "" }, sample);
    total.reviews += reviews;
    total.tokens += tokens;
    total.usd = usd === null || total.usd === null ? null : total.usd + usd;
    total.steps += sample.length;
  }
  const scale = steps / Math.max(1, total.steps);
  const usd = total.usd === null ? null : total.usd * scale;
  return { reviews: Math.ceil(total.reviews * scale), tokens: Math.ceil(total.tokens * scale), usd };
}

import { evaluate, exclusionOf } from "@onbook/evaluation";
import { memorySettings } from "@onbook/memory";
import { oneLine } from "@onbook/service";
import { COMPARED_SETTINGS, readLabelChoices, readModeSwitches, readTrials, type Sql } from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, id, labelQuery } from "../api.ts";
import { evaluation, labelChoices } from "../shapes/index.ts";
import { pricedWith, trialOf, unjudgedTrialOf } from "../trial.ts";

const MOST_VALUES = 50;

const evalQuery = z.object({
  by: id.default("arm"),
  baseline: id.default("off"),
  label: labelQuery,
  domainLabel: id.default("domain"),
  passAt: z.coerce.number().default(1),
  prices: memorySettings.shape.prices,
  newest: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe("Read back only as far as this many runs with a reward, unless no task is paired among them"),
});

/** Whether memory helps. */
export function evalRoutes(api: Api, { database }: ConsoleContext): void {
  api.get(
    "/eval",
    {
      schema: {
        summary: "Outcomes under each value of a label against a baseline, task by task",
        querystring: evalQuery,
        response: { 200: evaluation },
      },
    },
    ({ query }) => compare(database, query),
  );

  api.get(
    "/eval/labels",
    {
      schema: {
        summary: "The labels that runs can be compared by, and the values of one",
        querystring: evalQuery.pick({ by: true, newest: true }),
        response: { 200: labelChoices },
      },
    },
    ({ query }) => readLabelChoices(database, query.by, query.newest),
  );
}

async function compare(sql: Sql, query: z.output<typeof evalQuery>): Promise<z.output<typeof evaluation>> {
  const { by, baseline, label: labels, newest } = query;
  const [{ trials, complete }, switches] = await Promise.all([
    readTrials(sql, { by, labels, newest }),
    readModeSwitches(sql),
  ]);
  // Under any other label, such as the agent's model, a run in shadow or a recording is as good as another.
  const isAboutArms = by === "arm" || COMPARED_SETTINGS.includes(by) || "arm" in labels;
  if (complete) requireComparable(trials, query);
  else requireFewValues(trials, by);
  const costOf = pricedWith(query.prices);
  const found = evaluate(
    trials.map((run) =>
      "reward" in run
        ? trialOf(run, query.domainLabel, costOf, isAboutArms ? exclusionOf(run, switches) : null)
        : unjudgedTrialOf(run),
    ),
    baseline,
    query.passAt,
  );
  if (complete || found.comparisons.some(({ pairs }) => pairs > 0))
    return { by, baseline, complete, ...found };
  return compare(sql, { ...query, newest: undefined });
}

function requireFewValues(trials: { value: string }[], by: string): string[] {
  const values = [...new Set(trials.map(({ value }) => value))].sort();
  if (values.length <= MOST_VALUES) return values;
  throw new ApiError(
    400,
    `The label "${by}" has ${values.length} values, and at most ${MOST_VALUES} are compared.`,
  );
}

function requireComparable(
  trials: { value: string }[],
  { by, baseline, label }: z.output<typeof evalQuery>,
): void {
  const values = requireFewValues(trials, by);
  const noRun = Object.keys(label).length > 0 ? "No run that passes the filter" : "No run";
  if (values.length === 0) throw new ApiError(404, `${noRun} has a label "${by}".`);
  if (values.includes(baseline)) return;
  throw new ApiError(
    404,
    `${noRun} has ${by}=${baseline}. The baseline can be ${oneLine(values.join(", "), 400)}.`,
  );
}

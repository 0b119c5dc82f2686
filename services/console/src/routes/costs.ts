import { type CostSums, readCosts } from "@onbook/store";
import { z } from "zod";
import { type Api, type ConsoleContext, id, labelQuery, streamOf } from "../api.ts";
import { toCsv } from "../csv.ts";
import { costs } from "../shapes/index.ts";

const day = z.iso
  .date("must be a day such as 2026-03-31")
  .refine((text) => !text.startsWith("0000"), "must be after the year 0")
  .optional();
const costQuery = z.object({
  by: id.default("day").describe("run, team, model, day, or a label's key; label:KEY always means a label"),
  label: labelQuery,
  since: day.describe("The first day, in UTC"),
  until: day.describe("The last day, in UTC"),
});

const CSV_COLUMNS: [keyof CostSums, string][] = [
  ["agent", "agent"],
  ["memory", "memory"],
  ["loops", "loop"],
  ["repeatedFailures", "repeated_failure"],
];

export function costRoutes(api: Api, { database }: ConsoleContext): void {
  api.get(
    "/costs",
    {
      schema: {
        summary: "What agents and their memory cost, in groups",
        querystring: costQuery.extend({ limit: z.coerce.number().int().min(1).default(100) }),
        response: { 200: costs },
      },
    },
    async ({ query }) => {
      const { groups, total } = await readCosts(database, { ...query, labels: query.label });
      const omitted = groups.splice(query.limit).length;
      return { groups, omitted, total };
    },
  );

  api.get(
    "/costs.csv",
    {
      schema: {
        summary: "Every group of /costs, for a spreadsheet",
        querystring: costQuery,
        ...streamOf("text/csv", "One row for each group. An unknown amount is an empty cell"),
      },
    },
    async ({ query }, reply) => {
      const { groups } = await readCosts(database, { ...query, labels: query.label });
      const header = CSV_COLUMNS.flatMap(([, name]) => [
        `${name}_usd`,
        `${name}_calls`,
        `${name}_unpriced_calls`,
      ]);
      const rows = groups.map((group) => [
        group.key,
        ...CSV_COLUMNS.flatMap(([part]) => [group[part].usd, group[part].calls, group[part].unpriced]),
      ]);
      return reply.type("text/csv; charset=utf-8").send(toCsv([[query.by, ...header], ...rows]));
    },
  );
}

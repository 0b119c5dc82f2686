import { outcomesByArm } from "@onbook/evaluation";
import {
  readActivity,
  readJudgedRuns,
  readLabels,
  readModeSwitches,
  readReminders,
  withWithholding,
} from "@onbook/store";
import { z } from "zod";
import { type Api, type ConsoleContext, cursorOf, labelQuery, nextAfter, pageSize } from "../api.ts";
import { bucket, count, next, outcomes, reminder, text } from "../shapes/index.ts";

const range = z.enum(["15m", "1h", "6h", "24h", "7d", "30d"]);
const BUCKETS: Record<z.output<typeof range>, [seconds: number, count: number]> = {
  "15m": [60, 15],
  "1h": [60, 60],
  "6h": [600, 36],
  "24h": [3600, 24],
  "7d": [4 * 3600, 42],
  "30d": [86_400, 30],
};

export function fleetRoutes(api: Api, { database, now }: ConsoleContext): void {
  api.get(
    "/activity",
    {
      schema: {
        summary: "Steps, verdicts, deliveries, latency and spending over time",
        querystring: z.object({ range: range.default("1h") }),
        response: {
          200: z.object({ seconds: count.describe("The width of a bucket"), buckets: z.array(bucket) }),
        },
      },
    },
    async ({ query }) => {
      const [seconds, buckets] = BUCKETS[query.range];
      return { seconds, buckets: await readActivity(database, now(), seconds, buckets) };
    },
  );

  api.get(
    "/reminders",
    {
      schema: {
        summary: "The fleet's reminders, the newest first",
        querystring: z.object({ limit: pageSize, cursor: cursorOf(z.tuple([z.iso.datetime(), z.string()])) }),
        response: { 200: z.object({ reminders: z.array(reminder), next }) },
      },
    },
    async ({ query }) => {
      const reminders = await readReminders(database, query.limit + 1, query.cursor);
      const next = nextAfter(reminders, query.limit, (last) => [last.at, last.id]);
      return { reminders: await withWithholding(database, reminders), next };
    },
  );

  api.get(
    "/labels",
    {
      schema: {
        summary: "The labels of the 500 most recently active runs, as KEY=VALUE",
        response: { 200: z.object({ labels: z.array(text) }) },
      },
    },
    async () => ({ labels: await readLabels(database) }),
  );

  api.get(
    "/arms",
    {
      schema: {
        summary: "Outcomes by arm, over the newest runs that have an outcome",
        querystring: z.object({
          label: labelQuery,
          newest: z.coerce.number().int().min(1).max(100_000).default(1000),
        }),
        response: { 200: outcomes },
      },
    },
    async ({ query }) =>
      outcomesByArm(
        await readJudgedRuns(database, query.label, query.newest),
        await readModeSwitches(database),
      ),
  );
}

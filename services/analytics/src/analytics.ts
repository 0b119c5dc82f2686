import type { LogAddress } from "@onbook/client";
import { type Context, messageOf, repeat, type Service } from "@onbook/service";
import type { Database } from "@onbook/store";
import { Counter } from "prom-client";
import { type Follower, type Following, follow } from "./follow.ts";
import { keepLessons, type Learning } from "./lessons/keeper.ts";
import type { AnalyticsSettings } from "./settings.ts";
import { startWebhook } from "./webhook.ts";

const CHECK_EVERY_MS = 2000;
const DEFAULT_CONSOLE_URL = "http://127.0.0.1:4781";

/** Keeps the analytics tables up with the log, which it reads as any user's consumer would, sends alerts, and learns lessons. */
export async function startAnalytics(
  { alertUrl, consoleUrl = DEFAULT_CONSOLE_URL }: AnalyticsSettings,
  { log, database, learning }: { log: LogAddress; database: Database; learning?: Learning },
  context: Context,
): Promise<Service> {
  const { logger, metrics } = context;
  const analysed = new Counter({
    name: "onbook_analysed_events_total",
    help: "Events read by the analytics",
    labelNames: ["topic"],
    registers: [metrics],
  });
  const keeper = learning ? keepLessons(learning, database, logger) : null;
  const following: Following = {
    ...{ log, database, logger, keeper, alerting: alertUrl !== undefined },
    onRecorded: (topic, events) => analysed.inc({ topic }, events),
  };
  let follower: Follower | null = await follow(following).catch(async (error) => {
    await keeper?.stop();
    throw error;
  });

  // Tables that are dropped or restored must fill again, even from a partition that has gone quiet.
  const check = repeat(
    CHECK_EVERY_MS,
    async () => {
      if (await follower?.isLost()) {
        logger.info("The analytics tables have lost rows. Filling them again from the log.");
        const lost = follower;
        follower = null;
        await lost?.stop();
      }
      follower ??= await follow(following);
    },
    (error) => logger.warn(`Cannot check the analytics tables: ${messageOf(error)}`),
  );
  const webhook = alertUrl === undefined ? null : startWebhook(alertUrl, consoleUrl, database, context);
  return {
    async stop() {
      await Promise.all([check.stop(), webhook?.stop(), keeper?.stop()]);
      await follower?.stop();
    },
  };
}

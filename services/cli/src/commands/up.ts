import { once } from "node:events";
import { analyticsSettings, startAnalytics } from "@onbook/analytics";
import { coachSettings, startCoach } from "@onbook/coach";
import { consoleSettings, type Rebuilder, startConsole } from "@onbook/console";
import { gatewaySettings, startGateway } from "@onbook/gateway";
import { memorySettings } from "@onbook/memory";
import { catchUp, startExpiry, startProjector } from "@onbook/projector";
import { accessSettings, type Context, checkAccess, setting, toggle } from "@onbook/service";
import { z } from "zod";
import { playDemo, withFreeDemo } from "../demo/demo.ts";
import { startAllObjectsYoung } from "../heap.ts";
import { print, progressBar } from "../output.ts";
import { rebuilder } from "../rebuilder.ts";
import { dataSettings, openLogIn, openTablesIn } from "../serve/embedded.ts";
import { startErasing } from "../serve/erasing.ts";
import { say, sayCoach, sayGateway, sayHowToConnect, sayRemote } from "../serve/lines.ts";
import { isRemote, kafkaAddress, type Opening, opened, openForUp, remoteSettings } from "../serve/remote.ts";
import type { Defer } from "../serve/teardown.ts";
import { defineService } from "./services.ts";

const upSettings = z.object({
  demo: setting(toggle.prefault(false), {
    help: "first run a few scripted agents, and show what memory does",
  }),
  ...dataSettings.shape,
  ...accessSettings.shape,
  ...gatewaySettings.shape,
  ...consoleSettings.shape,
  ...memorySettings.shape,
  ...coachSettings.shape,
  ...analyticsSettings.shape,
  ...remoteSettings.shape,
});
type UpSettings = z.output<typeof upSettings>;

export const up = defineService({
  name: "up",
  summary: "run every service: embedded, or on --kafka, --registry and --database",
  settings: upSettings,
  async start(settings, context, defer, stop) {
    checkAccess(settings);
    startAllObjectsYoung();
    const opening = await (isRemote(settings) ? openForUp : openEmbedded)(settings, context, defer, stop);

    // The gateway starts first, so that agents are served while the rest comes up, and stops first, so that the calls
    // which it drains still get their verdicts.
    const database = opening.database.then((tables) => tables.urgent ?? tables);
    // A failure to open is reported below.
    database.catch(() => {});
    const gateway = await startGateway(settings, { log: opening.log, database }, context);
    let gatewayStopped: Promise<void> | undefined;
    const stopGateway = (): Promise<void> => (gatewayStopped ??= gateway.stop());
    defer(stopGateway);

    const storage = await opened(opening);
    const projector = await startProjector(storage, context);
    defer(() => projector.stop());
    if (settings.retention) defer(startExpiry(storage, settings.retention, context).stop);
    const { eraser } = storage.log;
    const erasing = eraser && startErasing(storage, eraser, settings.data, gateway.dropForgotten, context);
    if (erasing) defer(erasing.stop);
    const rebuild: Rebuilder = (job) =>
      erasing ? erasing.between(() => rebuilder(storage)(job)) : rebuilder(storage)(job);
    const coaching = settings.demo ? withFreeDemo(settings) : settings;
    const coach = await startCoach(coaching, { ...storage, env: process.env }, context);
    defer(() => coach.stop());
    const web = await startConsole(
      settings,
      { ...storage, rebuild, erase: erasing?.finish, gatewayUrl: gateway.url },
      context,
    );
    defer(() => web.stop());
    const log = isRemote(settings) ? kafkaAddress(settings) : { data: settings.data };
    const alerting = { ...settings, consoleUrl: settings.consoleUrl ?? web.url };
    const learning = { log: storage.log, settings: coaching };
    const analytics = await startAnalytics(alerting, { log, database: storage.database, learning }, context);
    defer(() => analytics.stop());
    defer(stopGateway);
    // An erasure that was cut short ends before Onbook says that it is up. If it fails, `erasing` logs why and retries.
    await Promise.race([erasing?.finish().catch(() => {}), once(stop, "abort")]);

    if (isRemote(settings)) sayRemote(settings);
    else say("log", `embedded, in ${settings.data}`);
    sayCoach(coach.description);
    sayGateway(gateway.url, settings);
    say("console", web.url);
    if (settings.demo) {
      await playDemo(settings, storage, context, stop);
      print(`\nThe demo is over, and Onbook keeps serving. Its runs are at ${web.url}. Ctrl-C stops it.`);
    }
    sayHowToConnect(gateway.url, settings.token.length + settings.team.length > 0);
  },
});

/** The tables count as open only once they have caught up with the log, as the gateway's ledger is among them. */
async function openEmbedded(
  settings: UpSettings,
  context: Context,
  defer: Defer,
  stop: AbortSignal,
): Promise<Opening> {
  const log = await openLogIn(settings.data, settings.partitions, context, defer);
  const closers: Parameters<Defer>[0][] = [];
  const failed = new AbortController();
  const database = openTablesIn(settings.data, log, context, (close) => closers.push(close)).then(
    async (tables) => {
      const bar = progressBar("Rebuilding the tables from the log");
      const shownFrom = performance.now() + 1000;
      await catchUp(
        {
          ...{ log, database: tables, signal: AbortSignal.any([stop, failed.signal]) },
          onProgress: (done, total) => performance.now() > shownFrom && bar.update(done, total),
        },
        context,
      ).finally(bar.stop);
      return tables;
    },
  );
  const settled = database.catch(() => {});
  defer(async () => {
    failed.abort();
    await settled;
    for (const close of closers) await close();
  });
  return { log: Promise.resolve(log), database };
}

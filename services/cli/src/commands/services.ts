import { once } from "node:events";
import { analyticsSettings, learningSettings, startAnalytics } from "@onbook/analytics";
import { coachSettings, startCoach } from "@onbook/coach";
import { consoleSettings, startConsole } from "@onbook/console";
import { gatewaySettings, startGateway } from "@onbook/gateway";
import { memorySettings } from "@onbook/memory";
import { failureSettings } from "@onbook/memory/failure";
import { startExpiry, startProjector } from "@onbook/projector";
import { accessSettings, type Context, checkAccess, createApp, listen, port, setting } from "@onbook/service";
import type { Database } from "@onbook/store";
import { maskSettings } from "@onbook/transcripts";
import type { z } from "zod";
import { type Command, defineCommand } from "../command.ts";
import { growHeapSlowly, startAllObjectsYoung } from "../heap.ts";
import { rebuilder } from "../rebuilder.ts";
import { dataSettings } from "../serve/embedded.ts";
import { say, sayCoach, sayGateway, sayRemote } from "../serve/lines.ts";
import { kafkaAddress, openForGateway, openRemote, remoteSettings } from "../serve/remote.ts";
import { type Defer, stopSignal, withTeardown } from "../serve/teardown.ts";

/** A command that starts something and serves until it is told to stop. */
export function defineService<Settings extends z.ZodObject>(service: {
  name: string;
  summary: string;
  settings: Settings;
  start(settings: z.output<Settings>, context: Context, defer: Defer, stop: AbortSignal): Promise<void>;
}): Command {
  return defineCommand({
    ...service,
    run: (settings, _operands, context) =>
      withTeardown(context.logger, async (defer) => {
        const stop = stopSignal();
        const stopped = once(stop, "abort");
        await service
          .start(settings, context, defer, stop)
          .catch((error) => stop.aborted || Promise.reject(error));
        await stopped;
        return 0;
      }),
  });
}

/** Health and metrics, for a service that has no other routes. */
async function serveHealth(
  name: string,
  host: string,
  at: number,
  database: Database,
  context: Context,
  defer: Defer,
): Promise<void> {
  const app = createApp(context, () =>
    database.query("select from offsets limit 1").then(Boolean, () => false),
  );
  defer(() => app.close());
  say(name, await listen(app, host, at, `--${name}-port`));
}

const onKafka = remoteSettings.extend(accessSettings.shape);
const healthPort = (preset: number): z.ZodType<number> =>
  setting(port.prefault(preset), { value: "PORT", help: "port for /healthz, /readyz and /metrics" });

export const gateway = defineService({
  name: "gateway",
  summary: "run a gateway, on Kafka",
  settings: onKafka.extend({ ...dataSettings.shape, ...gatewaySettings.shape }),
  async start(settings, context, defer, stop) {
    checkAccess(settings);
    startAllObjectsYoung();
    const running = await startGateway(
      settings,
      await openForGateway(settings, context, defer, stop),
      context,
    );
    defer(() => running.stop());
    sayRemote(settings);
    sayGateway(running.url, settings);
  },
});

export const coach = defineService({
  name: "coach",
  summary: "run a coach, on Kafka",
  settings: onKafka.extend({ coachPort: healthPort(4782), ...coachSettings.shape, ...memorySettings.shape }),
  async start(settings, context, defer) {
    checkAccess(settings);
    // A review outlives the young generation.
    growHeapSlowly();
    const storage = await openRemote(settings, context, defer);
    const running = await startCoach(settings, { ...storage, env: process.env }, context);
    defer(() => running.stop());
    sayRemote(settings);
    sayCoach(running.description);
    await serveHealth("coach", settings.host, settings.coachPort, storage.database, context, defer);
  },
});

export const projector = defineService({
  name: "projector",
  summary: "run a projector, on Kafka",
  settings: onKafka.extend({ projectorPort: healthPort(4783) }),
  async start(settings, context, defer) {
    checkAccess(settings);
    const storage = await openRemote(settings, context, defer);
    const running = await startProjector(storage, context);
    defer(() => running.stop());
    if (settings.retention) defer(startExpiry(storage, settings.retention, context).stop);
    sayRemote(settings);
    await serveHealth("projector", settings.host, settings.projectorPort, storage.database, context, defer);
  },
});

export const consoleService = defineService({
  name: "console",
  summary: "run a console, on Kafka",
  settings: onKafka.extend({
    ...consoleSettings.shape,
    ...failureSettings.shape,
    ...maskSettings.shape,
  }),
  async start(settings, context, defer) {
    const storage = await openRemote(settings, context, defer);
    const running = await startConsole(settings, { ...storage, rebuild: rebuilder(storage) }, context);
    defer(() => running.stop());
    sayRemote(settings);
    say("console", running.url);
  },
});

export const analytics = defineService({
  name: "analytics",
  summary: "run the analytics, on Kafka",
  settings: onKafka.extend({
    analyticsPort: healthPort(4784),
    ...analyticsSettings.shape,
    ...learningSettings.shape,
  }),
  async start(settings, context, defer) {
    checkAccess(settings);
    const { log, database } = await openRemote(settings, context, defer);
    const learning = { log, settings };
    const running = await startAnalytics(
      settings,
      { log: kafkaAddress(settings), database, learning },
      context,
    );
    defer(() => running.stop());
    sayRemote(settings);
    await serveHealth("analytics", settings.host, settings.analyticsPort, database, context, defer);
  },
});

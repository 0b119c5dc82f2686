import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { hostname } from "node:os";
import { type Context, createApp, doorkeeper, listen, type Service } from "@onbook/service";
import { type Connections, Core } from "./core/core.ts";
import { within } from "./core/time.ts";
import { providerOf } from "./proxy/apis.ts";
import { ModelProxy } from "./proxy/proxy.ts";
import { Refusal, refuse } from "./refusal.ts";
import { addRoutes } from "./routes.ts";
import type { Settings } from "./settings.ts";

const OPEN_ROUTE = /^\/(?:healthz|readyz|metrics)(?:\?|$)/;
/** For clients that take a base URL but no header. */
const TOKEN_PREFIX = /^\/t\/([^/?]+)(?=\/)/;
/** Longer than the idle time of load balancers and SDKs, so that it is they who close a connection. */
const KEEP_ALIVE_MS = 75_000;

/** Serves at once. Until the log and the database are there, calls go through and their steps wait on disk. */
export async function startGateway(
  settings: Settings,
  connections: Connections,
  context: Context,
): Promise<Service & { url: string }> {
  const admit = doorkeeper(settings);
  const core = new Core(settings, connections, context);
  const proxy = new ModelProxy(core);
  const owners = new WeakMap<IncomingMessage, string | null>();
  const inFlight = new Set<Promise<unknown>>();

  /** Model calls bypass the framework, which would parse and re-encode what must pass unchanged. */
  function route(request: IncomingMessage, response: ServerResponse, own: RequestListener): unknown {
    const [prefix = "", token = request.headers["x-onbook-token"]?.toString()] =
      TOKEN_PREFIX.exec(request.url ?? "") ?? [];
    const path = (request.url ?? "").slice(prefix.length);
    request.url = path;
    if (OPEN_ROUTE.test(path)) return own(request, response);
    if (core.draining.aborted) response.setHeader("connection", "close");
    const admission = admit(request.headers, token);
    if ("status" in admission) {
      return refuse(response, providerOf(request), new Refusal(admission.status, admission.message));
    }
    if (core.draining.aborted) {
      return refuse(
        response,
        providerOf(request),
        new Refusal(503, "This Onbook gateway is stopping. Try again."),
      );
    }
    if (!path.startsWith("/onbook/")) return proxy.handle(request, response, admission.owner);
    owners.set(request, admission.owner);
    return own(request, response);
  }

  const app = createApp(context, () => !core.draining.aborted, {
    routerOptions: { maxParamLength: 2000 },
    serverFactory: (own) =>
      createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
        const closed = new Promise((resolve) => response.once("close", resolve));
        const done = Promise.all([route(request, response, own), closed]).finally(() =>
          inFlight.delete(done),
        );
        inFlight.add(done);
      }),
  });
  addRoutes(app, core, (request) => owners.get(request.raw) ?? null);

  async function stop(): Promise<void> {
    core.drain();
    await within(settings.drainDeadline, Promise.all(inFlight));
    app.server.close();
    app.server.closeAllConnections();
    await Promise.all(inFlight);
    await Promise.all([app.close(), proxy.stop()]);
    await core.stop();
  }

  try {
    const url = await listen(app, settings.host, settings.gatewayPort, "--gateway-port");
    core.announce(`${hostname()}:${new URL(url).port || 80}`);
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

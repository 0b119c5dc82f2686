import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { hostname } from "node:os";
import { type Context, createApp, doorkeeper, listen, type Service, within } from "@onbook/service";
import { type Connections, Core } from "./core/core.ts";
import { addRoutes } from "./direct/routes.ts";
import { HttpError, sendError } from "./http-error.ts";
import { ModelProxy } from "./proxy.ts";
import { findRoute } from "./route/route.ts";
import { Upstreams } from "./route/upstreams.ts";
import type { Settings } from "./settings.ts";
import { loadPrices } from "./spending/price.ts";
import { isTracesPath, sendOtlpError, TracesRoute } from "./traces/route.ts";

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
): Promise<Service & { url: string; dropForgotten(): Promise<boolean> }> {
  doorkeeper(settings);
  const upstreams = new Upstreams(settings);
  loadPrices();
  const core = new Core(settings, connections, context);
  const proxy = new ModelProxy(core);
  const traces = new TracesRoute(core);
  const owners = new WeakMap<IncomingMessage, string | null>();
  const inFlight = new Set<Promise<unknown>>();

  /** Model calls bypass the framework, which would parse and re-encode what must pass unchanged. */
  function dispatch(request: IncomingMessage, response: ServerResponse, own: RequestListener): unknown {
    const [prefix = "", token = request.headers["x-onbook-token"]?.toString()] =
      TOKEN_PREFIX.exec(request.url ?? "") ?? [];
    const path = (request.url ?? "").slice(prefix.length);
    request.url = path;
    if (OPEN_ROUTE.test(path)) return own(request, response);
    if (core.draining.aborted) response.setHeader("connection", "close");
    const admission = core.teams.admit(request.headers, token);
    const route = findRoute(upstreams, request);
    const refuse = (status: HttpError["status"], message: string): void =>
      isTracesPath(path)
        ? sendOtlpError(request, response, status, message)
        : sendError(response, route.provider, new HttpError(status, message));
    if ("status" in admission) return refuse(admission.status, admission.message);
    if (core.draining.aborted) return refuse(503, "This Onbook gateway is stopping. Try again.");
    if (!path.startsWith("/")) return refuse(400, "Use Onbook as a base URL, not as an HTTP proxy.");
    if (isTracesPath(path)) return traces.handle(request, response, admission.owner);
    // Codex falls back to HTTP at once on this status, and after seconds of retries on any other.
    if (request.headers.upgrade?.toLowerCase() === "websocket")
      return refuse(426, "Onbook relays HTTP only.");
    if (path.startsWith("/onbook/")) {
      owners.set(request, admission.owner);
      return own(request, response);
    }
    if ("error" in route) return sendError(response, route.provider, route.error);
    return proxy.handle(route, request, response, admission.owner);
  }

  const app = createApp(context, () => !core.draining.aborted, {
    routerOptions: { maxParamLength: 2000 },
    serverFactory: (own) =>
      createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
        const closed = new Promise((resolve) => response.once("close", resolve));
        const done = Promise.all([dispatch(request, response, own), closed]).finally(() =>
          inFlight.delete(done),
        );
        inFlight.add(done);
      }),
  });
  addRoutes(app, core, (request) => owners.get(request.raw) ?? null);

  async function stop(): Promise<void> {
    core.drain();
    await within(settings.drainDeadline, Promise.all(inFlight), () => {});
    app.server.close();
    app.server.closeAllConnections();
    await Promise.all(inFlight);
    await Promise.all([app.close(), proxy.stop(), upstreams.close()]);
    await core.stop();
  }

  try {
    const url = await listen(app, settings.host, settings.gatewayPort, "--gateway-port");
    core.announce(`${hostname()}:${new URL(url).port || 80}`);
    return { url, stop, dropForgotten: () => core.dropForgotten() };
  } catch (error) {
    await stop();
    throw error;
  }
}

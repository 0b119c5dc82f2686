import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import { hostname } from "node:os";
import { type Context, checkAccess, createApp, listen, type Service, within } from "@onbook/service";
import { type Connections, Core } from "./core/core.ts";
import { type Admitted, addRoutes } from "./direct/routes.ts";
import { HttpError, sendError } from "./http-error.ts";
import { BodyMemory } from "./load/body-memory.ts";
import { Turns } from "./load/turns.ts";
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
/** With fewer requests in flight than this, none can hold up another for long, and all start at once. */
const BUSY_REQUESTS = 8;

/** Serves at once. Until the log and the database are there, calls go through and their steps wait on disk. */
export async function startGateway(
  settings: Settings,
  connections: Connections,
  context: Context,
): Promise<Service & { url: string; dropForgotten(): Promise<boolean> }> {
  checkAccess(settings);
  const upstreams = new Upstreams(settings);
  loadPrices();
  const core = new Core(settings, connections, context);
  const proxy = new ModelProxy(core);
  const traces = new TracesRoute(core);
  const admitted = new WeakMap<IncomingMessage, Admitted>();
  const turns = new Turns();
  const bodies = new BodyMemory(settings);
  core.metrics.gauge("body_bytes", "The size of the bodies in flight.", () => bodies.used);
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

    const { owner } = admission;
    const caller = `${request.socket.remoteAddress} ${owner} ${"keys" in route ? route.keys : ""}`;
    const start = (): unknown => {
      if (response.destroyed) return;
      const lease = bodies.lease(caller);
      admitted.set(request, { owner, lease });
      if (isTracesPath(path)) return traces.handle(request, response, owner, lease);
      // Codex falls back to HTTP at once on this status, and after seconds of retries on any other.
      if (request.headers.upgrade?.toLowerCase() === "websocket")
        return refuse(426, "Onbook relays HTTP only.");
      if (path.startsWith("/onbook/")) return own(request, response);
      if ("error" in route) return sendError(response, route.provider, route.error);
      return proxy.handle(route, request, response, owner, lease);
    };
    const turn = inFlight.size < BUSY_REQUESTS ? null : turns.take(caller);
    if (turn === "full")
      return refuse(503, "Too many of this caller's requests wait at this Onbook gateway. Try again.");
    return turn ? turn.then(start) : start();
  }

  const app = createApp(context, () => !core.draining.aborted, {
    routerOptions: { maxParamLength: 2000 },
    serverFactory: (own) =>
      createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
        const closed = new Promise((resolve) => response.once("close", resolve));
        const done = Promise.all([dispatch(request, response, own), closed]).finally(() => {
          inFlight.delete(done);
          admitted.get(request)?.lease.release();
        });
        inFlight.add(done);
      }),
  });
  app.server.on("connection", () => turns.noteConnection());
  addRoutes(app, core, (request) => admitted.get(request.raw) as Admitted);

  async function stop(): Promise<void> {
    core.drain();
    await within(settings.drainDeadline, Promise.all(inFlight), () => {});
    app.server.close();
    app.server.closeAllConnections();
    await Promise.all(inFlight);
    await Promise.all([app.close(), proxy.stop(), upstreams.close()]);
    await core.stop();
    await core.workers.stop();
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

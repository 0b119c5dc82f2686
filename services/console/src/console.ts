import type { IncomingMessage, ServerResponse } from "node:http";
import { type FailureSettings, failurePatterns } from "@onbook/memory/failure";
import { type AccessSettings, type Context, followTokens, listen, type Service } from "@onbook/service";
import { type MaskSettings, secretsOf } from "@onbook/transcripts";
import type { FastifyInstance } from "fastify";
import { ApiError, type ConsoleContext } from "./api.ts";
import { createConsoleApp, serveApi } from "./app.ts";
import { type Caller, guard } from "./guard.ts";
import { serveOpenApi } from "./openapi.ts";
import { servePages } from "./pages.ts";
import type { ConsoleSettings } from "./settings.ts";
import { teamContext } from "./teams/team-context.ts";

/** A team's own instance of the API. It has no port: the console hands it the requests of that team's tokens. */
async function teamApp(fleet: ConsoleContext, team: string): Promise<FastifyInstance> {
  const context = teamContext(fleet, team);
  const app = createConsoleApp(context);
  await serveApi(app, context, async () => ({ team, operator: team, mayAct: true }));
  await app.ready();
  return app;
}

export async function startConsole(
  settings: ConsoleSettings & AccessSettings & FailureSettings & MaskSettings,
  given: Pick<ConsoleContext, "log" | "database" | "rebuild" | "erase" | "gatewayUrl">,
  context: Context,
): Promise<Service & { url: string }> {
  const answering = new Map<ServerResponse, { request: IncomingMessage; caller: Caller }>();
  // An event stream would otherwise outlast its token.
  const tokens = followTokens("console", settings, context, guard, () => {
    for (const [response, { request, caller }] of answering) {
      const now = tokens.current.admit(request.headers);
      if (now instanceof ApiError || now.team !== caller.team) response.destroy();
    }
  });
  const fleet: ConsoleContext = {
    team: null,
    hasStaleTokens: () => tokens.isStale,
    ...context,
    ...given,
    failurePatterns: failurePatterns(settings),
    secrets: secretsOf(settings),
  };
  const teamApps = new Map<string, Promise<FastifyInstance>>();
  const app = createConsoleApp(fleet);
  await serveOpenApi(app);
  await servePages(app);
  await serveApi(app, fleet, async (request, reply) => {
    const caller = tokens.current.admit(request.headers);
    if (caller instanceof ApiError) throw caller;
    answering.set(reply.raw, { request: request.raw, caller });
    reply.raw.once("close", () => answering.delete(reply.raw));
    if (caller.team === null) return caller;

    const starting = teamApps.get(caller.team) ?? teamApp(fleet, caller.team);
    teamApps.set(caller.team, starting);
    const own = await starting;
    own.routing(request.raw, reply.hijack().raw);
    return null;
  });
  const url = await listen(app, settings.host, settings.consolePort, "--console-port");
  return {
    url,
    async stop() {
      await app.close();
      for (const own of teamApps.values()) await (await own).close();
    },
  };
}

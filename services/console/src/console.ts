import { type FailureSettings, failurePatterns } from "@onbook/memory/failure";
import { MAX_ID_LENGTH } from "@onbook/schemas";
import {
  type AccessSettings,
  type Context,
  createApp,
  listen,
  messageOf,
  type Service,
} from "@onbook/service";
import type { FastifyError } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Parts } from "./api.ts";
import { guard } from "./guard.ts";
import { serveOpenApi } from "./openapi.ts";
import { servePages } from "./pages.ts";
import { actionRoutes } from "./routes/actions.ts";
import { checkRoutes } from "./routes/checks.ts";
import { evalRoutes } from "./routes/eval.ts";
import { evaluationRoutes } from "./routes/evaluation.ts";
import { eventRoutes } from "./routes/events.ts";
import { failureRoutes } from "./routes/failures.ts";
import { fleetRoutes } from "./routes/fleet.ts";
import { generationRoutes } from "./routes/generations.ts";
import { deadLetterRoutes, healthRoutes } from "./routes/health.ts";
import { modeRoutes } from "./routes/modes.ts";
import { runRoutes } from "./routes/runs.ts";
import { systemRoutes } from "./routes/system.ts";
import { transferRoutes } from "./routes/transfer.ts";
import type { ConsoleSettings } from "./settings.ts";
import { validator } from "./validation.ts";

const ROUTES = [
  runRoutes,
  checkRoutes,
  fleetRoutes,
  failureRoutes,
  actionRoutes,
  modeRoutes,
  healthRoutes,
  deadLetterRoutes,
  eventRoutes,
  systemRoutes,
  generationRoutes,
  transferRoutes,
  evalRoutes,
  evaluationRoutes,
];

export async function startConsole(
  settings: ConsoleSettings & AccessSettings & FailureSettings & { mask: string[] },
  given: Pick<Parts, "log" | "database" | "rebuild" | "gatewayUrl">,
  context: Context,
): Promise<Service & { url: string }> {
  const parts = {
    ...context,
    ...given,
    failurePatterns: failurePatterns(settings),
    secrets: settings.mask.map((source) => new RegExp(source, "g")),
  };
  const admit = guard(settings);
  const isReady = (): Promise<boolean> =>
    parts.database.query("select from offsets limit 1").then(Boolean, () => false);
  const app = createApp(context, isReady, {
    // Event streams never end by themselves.
    forceCloseConnections: true,
    routerOptions: { maxParamLength: MAX_ID_LENGTH * 12 },
  });
  app.setValidatorCompiler(validator);
  // Answers are held to their schemas by the compiler and the tests, which spares parsing each one again.
  app.setSerializerCompiler(() => (answer) => JSON.stringify(answer));
  app.setErrorHandler((error: FastifyError, request, reply) => {
    if (error.statusCode) return reply.code(error.statusCode).send({ error: error.message });
    context.logger.error({ route: request.routeOptions.url }, messageOf(error));
    return reply.code(500).send({ error: `The console could not answer: ${messageOf(error)}` });
  });
  await serveOpenApi(app);
  await servePages(app);

  await app.register(
    async (api) => {
      api.decorateRequest("mayAct", false).addHook("onRequest", admit);
      for (const routes of ROUTES) routes(api.withTypeProvider<ZodTypeProvider>(), parts);
    },
    { prefix: "/api" },
  );
  const url = await listen(app, settings.host, settings.consolePort, "--console-port");
  return { url, stop: () => app.close() };
}

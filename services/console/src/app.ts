import { MAX_ID_LENGTH } from "@onbook/schemas";
import { createApp, messageOf } from "@onbook/service";
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import { ApiError, type ConsoleContext } from "./api.ts";
import type { Caller } from "./guard.ts";
import { actionRoutes } from "./routes/actions.ts";
import { checkRoutes } from "./routes/checks.ts";
import { costRoutes } from "./routes/costs.ts";
import { digestRoutes } from "./routes/digest.ts";
import { evalRoutes } from "./routes/eval.ts";
import { evaluationRoutes } from "./routes/evaluation.ts";
import { eventRoutes } from "./routes/events.ts";
import { failureRoutes } from "./routes/failures.ts";
import { fleetRoutes } from "./routes/fleet.ts";
import { forgetRoutes } from "./routes/forget.ts";
import { generationRoutes } from "./routes/generations.ts";
import { deadLetterRoutes, healthRoutes } from "./routes/health.ts";
import { lessonTrialRoutes } from "./routes/lesson-trials.ts";
import { lessonRoutes } from "./routes/lessons.ts";
import { modeRoutes } from "./routes/modes.ts";
import { runRoutes } from "./routes/runs.ts";
import { stopRoutes } from "./routes/stops.ts";
import { systemRoutes } from "./routes/system.ts";
import { transferRoutes } from "./routes/transfer.ts";
import { findChosenId } from "./teams/team-context.ts";
import { FLEET_ONLY } from "./teams/team-log.ts";
import { validator } from "./validation.ts";

const ROUTES = [
  runRoutes,
  checkRoutes,
  digestRoutes,
  fleetRoutes,
  failureRoutes,
  lessonRoutes,
  lessonTrialRoutes,
  costRoutes,
  actionRoutes,
  stopRoutes,
  modeRoutes,
  healthRoutes,
  deadLetterRoutes,
  eventRoutes,
  systemRoutes,
  generationRoutes,
  forgetRoutes,
  transferRoutes,
  evalRoutes,
  evaluationRoutes,
];

export function createConsoleApp(context: ConsoleContext): FastifyInstance {
  const isReady = (): Promise<boolean> =>
    context.database.query("select from offsets limit 1").then(Boolean, () => false);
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
  return app;
}

/** `admit` gives the caller, or null if it has taken the request over. */
export async function serveApi(
  app: FastifyInstance,
  context: ConsoleContext,
  admit: (request: FastifyRequest, reply: FastifyReply) => Promise<Caller | null>,
): Promise<void> {
  await app.register(
    async (api) => {
      api.decorateRequest("mayAct", false).decorateRequest("operator", null);
      api.addHook("onRequest", async (request, reply) => {
        const caller = await admit(request, reply);
        if (!caller) return;
        const { readsOnly, fleetOnly } = request.routeOptions.config;
        const acts = request.method !== "GET" && request.method !== "HEAD" && !readsOnly;
        if (acts && !caller.mayAct) throw new ApiError(403, "This token is read-only.");
        if (fleetOnly && caller.team !== null) throw new ApiError(403, FLEET_ONLY);
        request.mayAct = caller.mayAct;
        request.operator = caller.operator;
      });
      api.addHook("preHandler", (request) => findChosenId(context, request));
      for (const routes of ROUTES) routes(api.withTypeProvider<ZodTypeProvider>(), context);
    },
    { prefix: "/api" },
  );
}

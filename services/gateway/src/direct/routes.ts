import swagger from "@fastify/swagger";
import { messageOf } from "@onbook/service";
import type { FastifyError, FastifyInstance, FastifyRequest } from "fastify";
import { jsonSchemaTransform, serializerCompiler } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Core } from "../core/core.ts";
import { HttpError, StoppedError } from "../http-error.ts";
import type { BodyLease } from "../load/body-memory.ts";
import { LARGE_BODY_BYTES } from "../load/workers.ts";
import { addMcp } from "../mcp/route.ts";
import { readBody } from "../read/body.ts";
import { readCaller } from "../read/caller.ts";
import { LEAST_LARGE_EVENT } from "../record/publisher.ts";
import { type ApiContext, addApi } from "./api.ts";
import { HOOK_READERS } from "./hook-input.ts";
import { Hooks } from "./hooks.ts";
import { problemIn } from "./problem.ts";
import { Steps } from "./steps.ts";

const LOG_INTERVAL_MS = 10_000;

export interface Admitted {
  owner: string | null;
  lease: BodyLease;
}

/** Onbook's own routes. A request that reaches them has been admitted, and `admittedAs` says as whom. */
export function addRoutes(
  app: FastifyInstance,
  core: Core,
  admittedAs: (request: FastifyRequest) => Admitted,
): void {
  const runIds = new WeakMap<FastifyRequest, string>();
  const context: ApiContext = {
    core,
    steps: new Steps(core),
    callerOf: (request) => readCaller(request.headers, admittedAs(request).owner),
    noteRun: (request, run) => void runIds.set(request, run.id),
    signalOf({ raw }): AbortSignal {
      const hangUp = new AbortController();
      raw.once("close", () => hangUp.abort());
      return hangUp.signal;
    },
  };
  app.register(
    async (scope) => {
      useJson(scope, core, admittedAs, runIds);
      await addDocument(scope);
      addApi(scope, context);
      addHooks(scope, context);
      addMcp(scope, context);
    },
    { prefix: "/onbook" },
  );
}

function useJson(
  scope: FastifyInstance,
  core: Core,
  admittedAs: (request: FastifyRequest) => Admitted,
  runIds: WeakMap<FastifyRequest, string>,
): void {
  const { settings, context, workers, teams, runs } = core;
  // `curl -d` labels JSON as a form. No web page gains by this, as its Origin has been refused already.
  scope.removeAllContentTypeParsers();
  const large = new WeakSet<FastifyRequest>();
  scope.addContentTypeParser("*", async (request: FastifyRequest) => {
    const { lease } = admittedAs(request);
    const bytes = await readBody(request.raw, settings.maxBodyMb, lease).catch((error) => {
      throw error instanceof HttpError ? error : new HttpError(400, "The body ended early.");
    });
    if (bytes.length > LEAST_LARGE_EVENT) large.add(request);
    try {
      if (bytes.length <= LARGE_BODY_BYTES)
        return bytes.length === 0 ? null : JSON.parse(new TextDecoder().decode(bytes));
      const job = { caller: lease.caller, size: bytes.length };
      return JSON.parse(await workers.run(job, "shorten", bytes, [...teams.secrets]));
    } catch (error) {
      throw new HttpError(
        400,
        `The body ${error instanceof SyntaxError ? "is not JSON" : "cannot be read"} (${messageOf(error)}).`,
      );
    }
  });
  // A step is in the spool before its request is answered, even if it was masked on another thread.
  scope.addHook("onSend", (request, _reply, _payload, done) => {
    const runId = runIds.get(request);
    const spooled = runId !== undefined && large.has(request) && runs.spooled(runId);
    if (spooled) spooled.then(() => done(), done);
    else done();
  });
  scope.setSerializerCompiler(serializerCompiler);
  scope.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (given) => {
    const { data, error } = schema.safeParse(given);
    return error
      ? { error: new HttpError(400, problemIn(error.issues, `The ${httpPart}`)) }
      : { value: data };
  });
  scope.setNotFoundHandler(() => {
    throw new HttpError(404, "Onbook has no such route. GET /onbook/v1/openapi.json lists them.");
  });
  scope.setErrorHandler<FastifyError | HttpError>((error, _request, reply) => {
    const status = error instanceof HttpError ? error.status : (error.statusCode ?? 500);
    if (status >= 500) context.logger.error(`A request to the gateway's API failed (${error.message}).`);
    const message =
      status === 413 ? `The body is over ${settings.maxBodyMb} MB (--max-body-mb).` : error.message;
    return reply
      .code(status)
      .send({ error: { message, ...(error instanceof StoppedError && { code: "run_stopped" }) } });
  });
}

async function addDocument(scope: FastifyInstance): Promise<void> {
  await scope.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "Onbook gateway",
        version: "1",
        description:
          "Publish an agent's steps and get its reminders, without sending model calls through Onbook.",
      },
      components: { securitySchemes: { token: { type: "apiKey", in: "header", name: "x-onbook-token" } } },
      security: [{ token: [] }, {}],
    },
    transform: jsonSchemaTransform,
  });
  scope.get("/v1/openapi.json", { schema: { hide: true } }, () => scope.swagger());
}

function addHooks(scope: FastifyInstance, { core, steps, callerOf, noteRun, signalOf }: ApiContext): void {
  const hooks = new Hooks(core, steps);
  let quietUntil = 0;
  for (const [client, { title, read }] of Object.entries(HOOK_READERS))
    scope.post(`/v1/hooks/${client}`, {
      schema: {
        operationId: `${client.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())}Hook`,
        summary: `The URL for all of ${title}'s hooks`,
        description:
          "The body is the hook's input. The answer is empty, holds a reminder as additionalContext, or refuses a call or a stop.",
      },
      // Claude Code shows an error status to its user, and puts some hooks' bodies into the prompt, even `{}`.
      errorHandler(error, _request, reply) {
        core.metrics.unparsed.inc({ side: "request" });
        const cause = error instanceof z.ZodError ? problemIn(error.issues, "the body") : error.message;
        if (core.context.now() >= quietUntil) {
          core.context.logger.warn(`A ${title} hook went unobserved (${cause}).`);
          quietUntil = core.context.now() + LOG_INTERVAL_MS;
        }
        return reply.code(200).send();
      },
      async handler(request, reply) {
        const output = await hooks.handle(read(request.body), callerOf(request), signalOf(reply), (run) =>
          noteRun(request, run),
        );
        return reply.send(output ?? undefined);
      },
    });
}

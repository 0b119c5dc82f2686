import { randomUUID } from "node:crypto";
import { hashOf } from "@onbook/transcripts";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import { HttpError } from "../http-error.ts";
import type { Caller } from "../read/caller.ts";
import { actionOf, reportOf } from "./report.ts";
import {
  accepted,
  checkAnswer,
  checkBody,
  endBody,
  errorAnswer,
  outcomeBody,
  runPath,
  stepAnswer,
  stepBody,
} from "./shapes.ts";
import type { Steps } from "./steps.ts";

export interface ApiContext {
  core: Core;
  steps: Steps;
  callerOf(request: FastifyRequest): Caller;
  /** Names the run whose events the request may publish. */
  noteRun(request: FastifyRequest, run: ActiveRun): void;
  /** Aborted if the caller leaves before it has the answer. */
  signalOf(reply: FastifyReply): AbortSignal;
}

const NO_RUN = "You have no run with this id.";
const errors = { "4xx": errorAnswer, 503: errorAnswer };

/** The routes by which any program publishes steps and gets reminders. */
export function addApi(
  scope: FastifyInstance,
  { core, steps, callerOf, noteRun, signalOf }: ApiContext,
): void {
  const app = scope.withTypeProvider<ZodTypeProvider>();
  /** Each run's last request without an id, until it is answered. An agent that repeats itself sends equal ones. */
  const unanswered = new WeakMap<ActiveRun, { digest: string; stepId: string }>();

  async function find(request: FastifyRequest, id: string): Promise<ActiveRun> {
    const run = await steps.positions.find(id, callerOf(request).owner);
    if (!run) throw new HttpError(404, NO_RUN);
    noteRun(request, run);
    return run;
  }

  function nameStep(run: ActiveRun, content: unknown, reply: FastifyReply): string {
    const digest = hashOf(JSON.stringify(content));
    const last = unanswered.get(run);
    const stepId = last?.digest === digest ? last.stepId : randomUUID();
    unanswered.set(run, { digest, stepId });
    reply.raw.once("finish", () => unanswered.get(run)?.stepId === stepId && unanswered.delete(run));
    return stepId;
  }

  app.post("/v1/runs/:id/steps", {
    schema: {
      operationId: "publishStep",
      summary: "Publish a step, just before the model call that it leads to",
      params: runPath,
      body: stepBody,
      response: { 200: stepAnswer.describe("The step is published."), ...errors },
    },
    async handler(request, reply) {
      const { params, body } = request;
      const [caller, signal] = [callerOf(request), signalOf(reply)];
      const later = reportOf(body, false);
      const run = await core.open(params.id, caller.owner);
      if (!run) throw new HttpError(403, "This run id belongs to another token. Choose another.");
      noteRun(request, run);
      const stepId = body.id?.toString() ?? nameStep(run, later, reply);
      return steps.take(
        run,
        {
          stepId,
          labels: { ...caller.labels, ...body.labels },
          parentRunId: body.parentRunId ?? null,
          traceparent: caller.traceparent,
        },
        () => (steps.positions.of(run).newest ? later : reportOf(body, true)),
        { placement: "api", signal, wait: body.wait ?? undefined },
      );
    },
  });

  app.post("/v1/runs/:id/verdict", {
    schema: {
      operationId: "awaitVerdict",
      summary: "Wait for the verdict on the newest step, and take its reminder",
      description:
        "It is a POST because the reminder then counts as delivered. Asking again gives the same one.",
      params: runPath,
      response: { 200: stepAnswer.describe("The verdict came, or --wait-deadline passed."), ...errors },
    },
    async handler(request, reply) {
      const signal = signalOf(reply);
      const found = await steps.awaitVerdict(await find(request, request.params.id), {
        placement: "api",
        signal,
      });
      if (!found) throw new HttpError(404, "This run has no recorded step.");
      return found;
    },
  });

  app.post("/v1/runs/:id/check", {
    schema: {
      operationId: "checkAction",
      summary: "Have the model's answer checked before it is acted on",
      description: "The action is not recorded by this. Send it with the next step, whether it ran or not.",
      params: runPath,
      body: checkBody,
      response: { 200: checkAnswer.describe("The check ended, or was not needed."), ...errors },
    },
    async handler(request, reply) {
      const { params, body } = request;
      const signal = signalOf(reply);
      const { text = "", reasoning = null, toolCalls = [] } = actionOf(body.action) ?? {};
      const tools = (body.tools ?? []).map((tool) => ({
        ...tool,
        parameters: tool.parameters ?? tool.inputSchema,
      }));
      const { owner, labels } = callerOf(request);
      const options = { placement: "api" as const, signal, labels: { ...labels, ...body.labels }, tools };
      const action = { text, reasoning, toolCalls };
      const run = await steps.positions.find(params.id, owner);
      if (run) {
        noteRun(request, run);
        await steps.admit(run, { labels: options.labels, parentRunId: null });
        return steps.checks.check(run, action, options);
      }
      // Its step may have been lost, and a loop takes any error for leave to go on.
      const refusal = await steps.checks.refuseWithoutRun(owner, action, options);
      if (!refusal) throw new HttpError(404, NO_RUN);
      return refusal;
    },
  });

  app.post("/v1/runs/:id/end", {
    schema: {
      operationId: "endRun",
      summary: "End a run; a later step opens it again",
      params: runPath,
      body: endBody.nullish(),
      response: { 202: accepted, ...errors },
    },
    async handler(request, reply) {
      const { params, body } = request;
      await steps.close(await find(request, params.id), actionOf(body?.action), body?.reason ?? "finished");
      return reply.code(202).send(params);
    },
  });

  app.post("/v1/runs/:id/outcome", {
    schema: {
      operationId: "reportOutcome",
      summary: "Say how well a run did, before or after its end; the last outcome counts",
      params: runPath,
      body: outcomeBody,
      response: { 202: accepted, ...errors },
    },
    async handler(request, reply) {
      const { reward, source = null, taskKey = null, labels } = request.body;
      const run = await find(request, request.params.id);
      await steps.positions.refresh(run);
      if (steps.positions.of(run).newest)
        core.runs.score(run, { reward, source, taskKey, labels: labels ?? {} });
      return reply.code(202).send(request.params);
    },
  });
}

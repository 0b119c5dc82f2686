import { makeEvent } from "@onbook/schemas";
import { readFamilyUsage, readStops } from "@onbook/store";
import { z } from "zod";
import { type Api, ApiError, type ConsoleContext, runParams } from "../api.ts";
import { act, acted } from "../publish.ts";
import { stopState } from "../shapes/index.ts";
import { requireRun } from "./runs.ts";

export function stopRoutes(api: Api, context: ConsoleContext): void {
  const { database, now } = context;

  api.get(
    "/runs/:id/stop",
    {
      schema: {
        summary: "The stop that holds a run, if any",
        params: runParams,
        response: { 200: stopState },
      },
    },
    async ({ params }) => {
      await requireRun(database, params.id);
      const [stop = null] = await readStops(database, params.id);
      return { stop };
    },
  );

  api.post(
    "/runs/:id/stop",
    {
      schema: {
        summary: "Refuse the model calls of a run and of its sub-agents",
        params: runParams,
        body: z
          .strictObject({
            reason: z.string().trim().min(1).max(500).nullish().describe("The agent is told it"),
          })
          .nullish(),
        response: { 200: acted },
      },
    },
    async (request) => {
      const { params, body } = request;
      // Without the tables the id cannot be checked, but gateways then read stops from the log.
      const run = await requireRun(database, params.id).catch((error) => {
        if (error instanceof ApiError || context.team !== null) throw error;
        return null;
      });
      if (run?.origin === "trace")
        throw new ApiError(409, `Run "${run.id}" only sends traces, so no gateway can refuse its calls.`);
      const event = makeEvent("RunStopped", { runId: params.id, at: now(), reason: body?.reason ?? null });
      return act(context, event, request);
    },
  );

  api.delete(
    "/runs/:id/stop",
    {
      schema: {
        summary: "Let a stopped run go on. Its caps count afresh from here",
        params: runParams,
        response: { 200: acted },
      },
    },
    async (request) => {
      const runId = request.params.id;
      await requireRun(database, runId);
      const [stop] = await readStops(database, runId);
      if (!stop) throw new ApiError(409, `Run "${runId}" is not stopped.`);
      if (stop.runId !== runId)
        throw new ApiError(
          409,
          `Run "${runId}" is a sub-agent of "${stop.runId}", which is stopped. Undo that stop.`,
        );
      const usage = await readFamilyUsage(database, runId);
      const used = usage?.rootId === runId ? { usedSteps: usage.steps, usedUsd: usage.usd } : {};
      return act(context, makeEvent("RunResumed", { runId, at: now(), ...used }), request);
    },
  );
}

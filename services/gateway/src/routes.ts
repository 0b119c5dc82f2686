import { FLEET, isUsableId, MAX_ID_LENGTH } from "@onbook/schemas";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import type { Core } from "./core/core.ts";

const ending = z.object({ reason: z.string().min(1).max(MAX_ID_LENGTH).default("finished") }).prefault({});

/** Onbook's own routes. A request that reaches them has been admitted, and `ownerOf` says as whom. */
export function addRoutes(
  app: FastifyInstance,
  core: Core,
  ownerOf: (request: FastifyRequest) => string | null,
): void {
  app.post<{ Params: { id: string } }>("/onbook/v1/runs/:id/end", async (request, reply) => {
    const { id } = request.params;
    const body = ending.safeParse(request.body);
    if (!body.success) {
      const message = `The body must be empty, or {"reason": TEXT} with at most ${MAX_ID_LENGTH} characters.`;
      return reply.code(400).send({ error: { message } });
    }
    const run = isUsableId(id) && id !== FLEET ? await core.find(id, ownerOf(request)) : null;
    if (!run) return reply.code(404).send({ error: { message: "You have no run with this id." } });
    core.end(run, body.data.reason);
    return reply.code(202).send({ id });
  });
}

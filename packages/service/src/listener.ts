import type { AddressInfo } from "node:net";
import fastify, { type FastifyInstance, type FastifyServerOptions } from "fastify";
import type { Context } from "./context.ts";
import { messageOf, OnbookError } from "./error.ts";

/** An HTTP app with the three routes that every service answers. They hold no agent text, so they need no token. */
export function createApp(
  context: Context,
  isReady: () => boolean | Promise<boolean>,
  options: FastifyServerOptions = {},
): FastifyInstance {
  const app = fastify(options);
  app.get("/healthz", () => ({ ok: true }));
  app.get("/readyz", async (_request, reply) => {
    const ok = await isReady();
    return reply.code(ok ? 200 : 503).send({ ok });
  });
  app.get("/metrics", async (_request, reply) =>
    reply.type(context.metrics.contentType).send(await context.metrics.metrics()),
  );
  return app;
}

/** Listens and returns the URL. `flag` is what the user changes if the port is taken. */
export async function listen(
  app: FastifyInstance,
  host: string,
  port: number,
  flag: string,
): Promise<string> {
  try {
    await app.listen({ host, port });
  } catch (error) {
    throw new OnbookError(
      `Cannot listen on ${host}:${port} (${messageOf(error)}). Change ${flag} or --host.`,
    );
  }
  const { port: bound } = app.server.address() as AddressInfo;
  return `http://${host.includes(":") ? `[${host}]` : host}:${bound}`;
}

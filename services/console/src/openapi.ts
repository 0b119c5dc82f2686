import swagger from "@fastify/swagger";
import type { FastifyInstance } from "fastify";
import { jsonSchemaTransform } from "fastify-type-provider-zod";
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };

const refusal = z.object({ error: z.string() }).describe("What went wrong, and what to do about it");

/** Describes the routes that are added after this, from their schemas. */
export async function serveOpenApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "Onbook console", version: manifest.version },
      components: {
        securitySchemes: {
          bearer: { type: "http", scheme: "bearer" },
          header: { type: "apiKey", in: "header", name: "x-onbook-token" },
        },
      },
      security: [{ bearer: [] }, { header: [] }, {}],
    },
    transform: ({ schema, ...route }) =>
      jsonSchemaTransform({
        ...route,
        schema: route.url.startsWith("/api/")
          ? { ...schema, response: { ...(schema?.response as object), default: refusal } }
          : { hide: true },
      }),
  });
  // It holds nothing of any run, so it needs no token.
  app.get("/api/openapi.json", { schema: { hide: true } }, () => app.swagger());
}

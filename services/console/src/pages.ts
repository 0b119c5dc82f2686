import { randomBytes } from "node:crypto";
import { join } from "node:path";
import files from "@fastify/static";
import type { FastifyInstance } from "fastify";

/** The build puts the web app here, beside the folder of this code. */
const FOLDER = join(import.meta.dirname, "../web");

/** Only the app's own files run or load. The nonce is for the style element that holds the theme's colours. */
const policy = (nonce: string): string =>
  `default-src 'none'; script-src 'self'; style-src 'self' 'nonce-${nonce}'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;

const page = (nonce: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Onbook</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/app.css">
<script type="module" src="/assets/app.js" nonce="${nonce}"></script>
<div id="app"></div>
<noscript>The console needs JavaScript. Its API is described at /api/openapi.json.</noscript>
</html>
`;

/** Serves the web app. It holds no data, so it needs no token, and it finds its own page from the address. */
export async function servePages(app: FastifyInstance): Promise<void> {
  app.addHook("onRequest", async (_request, reply) => {
    reply.headers({ "x-content-type-options": "nosniff", "referrer-policy": "same-origin" });
  });
  await app.register(files, { root: FOLDER, prefix: "/assets/", index: false });
  app.setNotFoundHandler(({ method, url }, reply) => {
    if ((method !== "GET" && method !== "HEAD") || /^\/(?:api|assets)(?:[/?]|$)/.test(url)) {
      return reply.code(404).send({ error: `No route for ${method} here.` });
    }
    const nonce = randomBytes(16).toString("hex");
    reply.headers({ "content-security-policy": policy(nonce), "cache-control": "no-store" });
    return reply.type("text/html; charset=utf-8").send(page(nonce));
  });
}

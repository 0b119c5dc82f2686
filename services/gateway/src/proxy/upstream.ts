import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { type Dispatcher, Pool } from "undici";
import type { Rewrite } from "./insert.ts";

/** These describe one connection, not the message (RFC 9110, section 7.6.1). */
const HOP_BY_HOP = ["connection", "keep-alive", "proxy-connection", "te", "transfer-encoding", "upgrade"];
const NOT_FORWARDED = new Set([
  ...HOP_BY_HOP,
  "host",
  "content-length",
  "expect",
  "http2-settings",
  "proxy-authorization",
]);

/** One provider. How long a call may take is for the agent to decide, so there is no timeout but to connect. */
export class Upstream {
  readonly origin: string;
  private readonly prefix: string;
  private readonly pool: Pool;

  constructor(url: string) {
    const { origin, pathname } = new URL(url);
    this.origin = origin;
    this.prefix = pathname.replace(/\/$/, "");
    this.pool = new Pool(origin, { headersTimeout: 0, bodyTimeout: 0 });
  }

  /** Sends the body as it came, or else the rewritten one, which is never compressed. */
  send(
    request: IncomingMessage,
    body: Buffer,
    rewrite: Rewrite | null,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
    const headers: IncomingHttpHeaders = {};
    for (const [name, value] of Object.entries(request.headers)) {
      if (!NOT_FORWARDED.has(name) && !name.startsWith("x-onbook-")) headers[name] = value;
    }
    if (rewrite) delete headers["content-encoding"];
    if (rewrite?.betas.length) {
      const listed = headers["anthropic-beta"]?.toString().split(/\s*,\s*/) ?? [];
      headers["anthropic-beta"] = [...new Set([...listed, ...rewrite.betas])].join(",");
    }
    return this.pool.request({
      path: this.prefix + request.url,
      method: request.method ?? "GET",
      headers,
      body: rewrite?.body ?? (body.length > 0 ? body : null),
      signal,
    });
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}

export function relayedHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.includes(name)));
}

import type { IncomingHttpHeaders } from "node:http";
import { type Dispatcher, Pool } from "undici";

/** A request in its final form, with the reminders in it. */
export interface UpstreamRequest {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer | null;
  signal: AbortSignal;
}

/** One provider's server. The agent decides how long a call may take, so only connecting has a timeout. */
export class Upstream {
  readonly origin: string;
  readonly #prefix: string;
  readonly #pool: Pool;

  constructor(url: string) {
    const { origin, pathname } = new URL(url);
    this.origin = origin;
    this.#prefix = pathname.replace(/\/$/, "");
    this.#pool = new Pool(origin, { headersTimeout: 0, bodyTimeout: 0 });
  }

  send({ method, url, headers, body, signal }: UpstreamRequest): Promise<Dispatcher.ResponseData> {
    return this.#pool.request({ path: this.#prefix + url, method, headers, body, signal });
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

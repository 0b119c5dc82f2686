import type { IncomingHttpHeaders } from "node:http";
import { poolFor } from "@onbook/service/outgoing";
import { LRUCache } from "lru-cache";
import type { Dispatcher } from "undici";
import { type Signer, signerFor } from "./aws-signing.ts";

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
  readonly hostname: string;
  /** The setting that gave its address. */
  readonly flag: string;
  /** The models here that have refused a user's message after a tool's. */
  readonly strictModels = new LRUCache<string, true>({ max: 256 });
  readonly #prefix: string;
  /** Whether its address was given with `/v1`. */
  readonly #hasVersion: boolean;
  readonly #pool: Dispatcher;
  readonly #sign: Signer | null;

  constructor(url: string, flag: string, signsForAws = false) {
    const address = new URL(url);
    const path = address.pathname.replace(/\/$/, "");
    this.origin = address.origin;
    this.hostname = address.hostname;
    this.flag = flag;
    this.#hasVersion = path.endsWith("/v1");
    this.#prefix = path.replace(/\/v1$/, "");
    this.#sign = signsForAws ? signerFor(address, flag) : null;
    this.#pool = poolFor(this.origin, { headersTimeout: 0, bodyTimeout: 0 });
  }

  /** Whether its requests go out under the gateway's own AWS identity. */
  get signs(): boolean {
    return this.#sign !== null;
  }

  /** An address that ends in `/v1` serves clients whose base URL has it too, and those whose base URL has not. */
  withVersion(url: string): string {
    return this.#hasVersion && !url.startsWith("/v1/") ? `/v1${url}` : url;
  }

  async send(request: UpstreamRequest): Promise<Dispatcher.ResponseData> {
    const whole = { ...request, url: this.#prefix + request.url };
    const { method, url: path, headers, body, signal } = this.#sign ? await this.#sign(whole) : whole;
    return this.#pool.request({ origin: this.origin, path, method, headers, body, signal });
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}

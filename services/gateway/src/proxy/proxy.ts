import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "@onbook/service";
import type { Core } from "../core/core.ts";
import { repeat } from "../core/time.ts";
import { type Provider, Refusal, refuse } from "../refusal.ts";
import { endpointOf, providerOf } from "./apis.ts";
import { decodeBody, readBody } from "./body.ts";
import { type Call, readCall } from "./call.ts";
import { readCaller } from "./caller.ts";
import { type Attempt, Observer } from "./observer.ts";
import { Prefixes } from "./prefixes.ts";
import { ReplyReader } from "./reply.ts";
import { sendWithResends } from "./resend.ts";
import { relayedHeaders, Upstream } from "./upstream.ts";

const PREFIX_KEPT_MS = 10 * 60_000;
const SWEEP_MS = 30_000;

/** Relays every request to its provider. Whatever goes wrong in observing one, it still goes through. */
export class ModelProxy {
  private readonly upstreams: Record<Provider, Upstream>;
  private readonly observer: Observer;
  private readonly prefixes: Prefixes;

  constructor(private readonly core: Core) {
    const { anthropicUpstream, openaiUpstream } = core.settings;
    this.upstreams = { anthropic: new Upstream(anthropicUpstream), openai: new Upstream(openaiUpstream) };
    this.observer = new Observer(core);
    this.prefixes = new Prefixes(Math.min(core.settings.idleTime, PREFIX_KEPT_MS));
    void repeat(SWEEP_MS, core.draining, () => this.prefixes.sweep());
  }

  /** Never rejects. */
  async handle(request: IncomingMessage, response: ServerResponse, owner: string | null): Promise<void> {
    const provider = providerOf(request);
    const upstream = this.upstreams[provider];
    const hangUp = new AbortController();
    response.once("close", () => response.writableFinished || hangUp.abort());
    let attempt: Attempt | null = null;
    let reader: ReplyReader | null = null;
    try {
      if (!request.url?.startsWith("/"))
        throw new Refusal(400, "Use Onbook as a base URL, not as an HTTP proxy.");
      // Codex falls back to HTTP at once on this status, and after seconds of retries on any other.
      if (request.headers.upgrade?.toLowerCase() === "websocket")
        throw new Refusal(426, "Onbook relays HTTP only.");
      const body = await readBody(request, this.core.settings.maxBodyMb);
      const call = await this.read(request, body, owner);
      attempt = call && (await this.observer.begin(call, hangUp.signal));
      const answer = await sendWithResends(attempt, (rewrite) =>
        upstream.send(request, body, rewrite, hangUp.signal),
      );

      reader =
        call && attempt?.readsReply
          ? new ReplyReader(call.api.dialect, answer.statusCode, answer.headers)
          : null;
      response.writeHead(answer.statusCode, relayedHeaders(answer.headers));
      if (answer.body.readableLength === 0) response.flushHeaders();
      // The agent may call again, at any gateway, the moment that it has the last byte.
      for await (const chunk of answer.body) {
        if (await reader?.read(chunk)) await attempt?.finish(reader, null);
        if (!response.write(chunk)) await once(response, "drain", { signal: hangUp.signal });
      }
      await attempt?.finish(reader, null);
      response.end();
    } catch (error) {
      const isUpstreams = !(error instanceof Refusal || hangUp.signal.aborted || request.errored);
      hangUp.abort();
      const cause = `Onbook lost ${upstream.origin} (${messageOf(error)}). Check --${provider}-upstream.`;
      if (isUpstreams) this.core.metrics.upstreamErrors.inc();
      await attempt?.finish(reader, isUpstreams ? cause : "the client hung up");
      if (error instanceof Refusal) refuse(response, provider, error);
      else if (isUpstreams && !response.headersSent) refuse(response, provider, new Refusal(502, cause));
      else response.socket?.destroySoon();
    }
  }

  async stop(): Promise<void> {
    await Promise.all([
      this.observer.stop(),
      ...Object.values(this.upstreams).map((upstream) => upstream.close()),
    ]);
  }

  /** Null for a request that is only relayed. */
  private async read(request: IncomingMessage, body: Buffer, owner: string | null): Promise<Call | null> {
    const { headers } = request;
    const endpoint = endpointOf(request);
    if (!endpoint || headers["x-onbook-internal"] === "memory") return null;
    const caller = readCaller(headers, owner);
    try {
      const bytes = await decodeBody(body, headers["content-encoding"], this.core.settings.maxBodyMb);
      const call = readCall(endpoint, caller, bytes, this.prefixes);
      if (call) return call;
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    this.core.metrics.unparsed.inc({ side: "request" });
    return null;
  }
}

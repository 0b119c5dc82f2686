import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "@onbook/service";
import type { Core } from "./core/core.ts";
import { HttpError, refusalStatusFor, StoppedError, sendError } from "./http-error.ts";
import { Identifier } from "./identify/identifier.ts";
import { placeTeamCall } from "./identify/team-call.ts";
import { enforcementOf } from "./lessons/enforcement.ts";
import type { BodyLease } from "./load/body-memory.ts";
import { ObservedCall, type ProxyContext } from "./observed-call.ts";
import { readBody } from "./read/body.ts";
import { type Call, CallReader } from "./read/call.ts";
import { BackgroundCalls } from "./record/background-calls.ts";
import type { ProviderReply } from "./relay/provider-reply.ts";
import { type AgentRequest, callProvider } from "./relay/relay.ts";
import type { Route } from "./route/route.ts";

/**
 * Takes a request along the line route → read → identify → remind → relay → check → lessons → record, each of which is
 * a folder. Whatever goes wrong in observing a call, it still goes through.
 */
export class ModelProxy {
  readonly #context: ProxyContext;
  readonly #reader: CallReader;

  constructor(core: Core) {
    this.#reader = new CallReader(core);
    this.#context = { core, identifier: new Identifier(core), background: new BackgroundCalls() };
  }

  /** Never rejects. */
  async handle(
    route: Route,
    request: IncomingMessage,
    response: ServerResponse,
    owner: string | null,
    lease: BodyLease,
  ): Promise<void> {
    const { core, background } = this.#context;
    const hangUp = new AbortController();
    const { signal } = hangUp;
    response.once("close", () => response.writableFinished || hangUp.abort());
    let observed: ObservedCall | null = null;
    let reply: ProviderReply | null = null;
    try {
      const body = await readBody(request, core.settings.maxBodyMb, lease);
      observed = await this.#observe({ route, request, body, lease, signal }, owner);
      const fetched = background.fetchedBy(route, [owner, ...core.teams.formerOwnersOf(owner)]);
      const readWith = observed?.recorder.readsReply ? route.adapter : fetched?.adapter;
      const agent = { route, request, body, lease, signal, readWith };
      reply = await callProvider(agent, observed?.reminders ?? null);
      const enforcement = await enforcementOf(core, agent, owner, (observed ?? fetched)?.check ?? null);
      if (observed) reply = await observed.choose(reply, agent, response, enforcement?.enforcer ?? null);
      if (enforcement) reply = await enforcement.gate(reply, response);
      await reply.passOn(response, signal, async () => {
        if (reply?.reader) await fetched?.record(reply.reader);
        await observed?.finish(reply, null);
      });
    } catch (error) {
      const { provider, upstream } = route;
      const isUpstreams = !(error instanceof HttpError || signal.aborted || request.errored);
      hangUp.abort();
      const cause = `Onbook lost ${upstream.origin} (${messageOf(error)}). Check ${upstream.flag}.`;
      if (isUpstreams) core.metrics.upstreamErrors.inc();
      const answer = isUpstreams ? new HttpError(502, cause) : error instanceof HttpError ? error : null;
      await observed?.finish(reply, answer?.message ?? "the client hung up");
      if (answer && !response.headersSent) sendError(response, provider, answer);
      else response.socket?.destroySoon();
    }
    // The agent has its answer. Events that are still to be masked keep the lease, so they cannot pile up without limit.
    const run = observed?.identified.run;
    if (run) await core.runs.spooled(run.id);
  }

  stop(): Promise<void> {
    return this.#context.identifier.stop();
  }

  /** Null for a request that is only relayed. Throws an `HttpError` for one that the gateway refuses. */
  async #observe(
    { route, request, body, lease, signal }: Omit<AgentRequest, "readWith">,
    owner: string | null,
  ): Promise<ObservedCall | null> {
    const { core, identifier } = this.#context;
    const readAs = (as: string | null, decoded?: Buffer): Promise<Call | null> =>
      this.#reader.read(route, request.headers, body, as, lease, decoded);
    const call = await readAs(owner);
    if (!call) return null;
    try {
      const placed = await placeTeamCall(core, identifier.finder, call, (as) => readAs(as, call.bytes));
      return await ObservedCall.open(this.#context, route, placed, signal);
    } catch (error) {
      if (error instanceof StoppedError)
        throw new HttpError(refusalStatusFor(request.headers), error.message);
      return core.reportUnobserved(error);
    }
  }
}

import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "@onbook/service";
import { type CallStages, ReplyCheck } from "./check/reply-check.ts";
import type { Core } from "./core/core.ts";
import { HttpError, StoppedError, sendError } from "./http-error.ts";
import { Identifier } from "./identify/identifier.ts";
import { placeTeamCall } from "./identify/team-call.ts";
import type { BodyLease } from "./load/body-memory.ts";
import { readBody } from "./read/body.ts";
import { type Call, CallReader } from "./read/call.ts";
import { BackgroundCalls } from "./record/background-calls.ts";
import { CallRecorder } from "./record/call-recorder.ts";
import type { ProviderReply } from "./relay/provider-reply.ts";
import { callProvider } from "./relay/relay.ts";
import { CallReminders } from "./remind/call-reminders.ts";
import type { Route } from "./route/route.ts";

/** A call that has passed the identify and remind stages. */
interface ObservedCall extends CallStages {
  /** Set once the provider has answered. */
  check?: ReplyCheck;
  /** Records the outcome, the first time that it is called. It never rejects. */
  finish(reply: ProviderReply | null, interruption: string | null): Promise<void>;
}

/**
 * Takes a request along the line route → read → identify → remind → relay → check → record, each of which is a folder.
 * Whatever goes wrong in observing a call, it still goes through.
 */
export class ModelProxy {
  readonly #core: Core;
  readonly #reader: CallReader;
  readonly #identifier: Identifier;
  readonly #background = new BackgroundCalls();

  constructor(core: Core) {
    this.#core = core;
    this.#reader = new CallReader(core);
    this.#identifier = new Identifier(core);
  }

  /** Never rejects. */
  async handle(
    route: Route,
    request: IncomingMessage,
    response: ServerResponse,
    owner: string | null,
    lease: BodyLease,
  ): Promise<void> {
    const hangUp = new AbortController();
    const { signal } = hangUp;
    response.once("close", () => response.writableFinished || hangUp.abort());
    let observed: ObservedCall | null = null;
    let reply: ProviderReply | null = null;
    try {
      const body = await readBody(request, this.#core.settings.maxBodyMb, lease);
      const readAs = (as: string | null): Promise<Call | null> =>
        this.#reader.read(route, request.headers, body, as, lease);
      const call = await readAs(owner);
      observed =
        call &&
        (await placeTeamCall(this.#core, this.#identifier.finder, call, readAs)
          .then((placed) => this.#observe(route, placed, signal))
          .catch((error) =>
            error instanceof StoppedError ? Promise.reject(error) : this.#core.reportUnobserved(error),
          ));
      const fetched = [owner, ...this.#core.teams.formerOwnersOf(owner)]
        .map((as) => this.#background.fetchedBy(route, as))
        .find(Boolean);
      const readWith = observed?.recorder.readsReply ? route.adapter : fetched?.adapter;
      const agent = { route, request, body, lease, signal, readWith };
      reply = await callProvider(agent, observed?.reminders ?? null);
      if (observed) {
        observed.check = new ReplyCheck(this.#core, observed, agent);
        const chosen = observed.check.choose(reply, response);
        reply = (await chosen.catch((error) => this.#core.reportUnobserved(error))) ?? reply;
      }
      await reply.passOn(response, signal, async () => {
        if (reply?.reader) await fetched?.record(reply.reader);
        await observed?.finish(reply, null);
      });
    } catch (error) {
      const { provider, upstream } = route;
      const isUpstreams = !(error instanceof HttpError || signal.aborted || request.errored);
      hangUp.abort();
      const cause = `Onbook lost ${upstream.origin} (${messageOf(error)}). Check ${upstream.flag}.`;
      if (isUpstreams) this.#core.metrics.upstreamErrors.inc();
      await observed?.finish(
        reply,
        isUpstreams ? cause : error instanceof HttpError ? error.message : "the client hung up",
      );
      if (error instanceof HttpError) sendError(response, provider, error);
      else if (isUpstreams && !response.headersSent) sendError(response, provider, new HttpError(502, cause));
      else response.socket?.destroySoon();
    }
  }

  stop(): Promise<void> {
    return this.#identifier.stop();
  }

  async #observe(route: Route, call: Call, signal: AbortSignal): Promise<ObservedCall> {
    const core = this.#core;
    const identified = await this.#identifier.identify(call);
    try {
      const { run } = identified;
      await core.spending.admit({ ...call, run, labels: { ...call.labels, ...run?.labels } });
      const reminders = new CallReminders(core, identified);
      const recorder = new CallRecorder(core, this.#identifier, identified, route.upstream.origin);
      const step = await recorder.recordObservation();
      if (step) await reminders.claimNew(step, signal);
      recorder.sentAt = core.context.now();
      let isFinished = false;
      const finish: ObservedCall["finish"] = async (reply, interruption) => {
        if (isFinished) return;
        isFinished = true;
        const report = (error: unknown): null => core.reportUnobserved(error);
        if (reply && !interruption) await observed.check?.recordInShadow(reply).catch(report);
        const recorded = recorder.recordReply(reply?.reader ?? null, interruption, reminders).catch(report);
        this.#identifier.release(identified);
        await recorded;
        if (!recorder.pendingReplyId) return;
        this.#background.add(route, call.owner, recorder.pendingReplyId, {
          adapter: call.adapter,
          bytes: call.bytes.length,
          record: (reader) => recorder.recordFetched(reader, reminders).catch(report),
        });
      };
      const observed: ObservedCall = { identified, reminders, recorder, finish };
      return observed;
    } catch (error) {
      this.#identifier.release(identified);
      throw error;
    }
  }
}

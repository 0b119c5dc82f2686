import type { ServerResponse } from "node:http";
import { ReplyCheck } from "./check/reply-check.ts";
import type { Core } from "./core/core.ts";
import type { IdentifiedCall, Identifier } from "./identify/identifier.ts";
import type { Enforcer } from "./lessons/lessons.ts";
import { noteMcpCalls } from "./mcp/calls.ts";
import type { Call } from "./read/call.ts";
import type { BackgroundCalls } from "./record/background-calls.ts";
import { CallRecorder } from "./record/call-recorder.ts";
import type { ProviderReply } from "./relay/provider-reply.ts";
import type { AgentRequest } from "./relay/relay.ts";
import { CallReminders } from "./remind/call-reminders.ts";
import type { Route } from "./route/route.ts";

/** What outlives a call. */
export interface ProxyContext {
  core: Core;
  identifier: Identifier;
  background: BackgroundCalls;
}

/** A call that has passed the identify and remind stages. A fault in its later stages is reported, and never thrown. */
export class ObservedCall {
  readonly reminders: CallReminders;
  readonly recorder: CallRecorder;
  readonly check: ReplyCheck;
  readonly #proxy: ProxyContext;
  readonly #route: Route;
  #isFinished = false;

  /** Publishes the step, and waits for its reminder. Throws a `StoppedError` if the call may not be made. */
  static async open(
    proxy: ProxyContext,
    route: Route,
    call: Call,
    signal: AbortSignal,
  ): Promise<ObservedCall> {
    const { core, identifier } = proxy;
    const identified = await identifier.identify(call);
    try {
      const { run } = identified;
      await core.spending.admit({
        owner: call.owner,
        parentRunId: call.parentRunId,
        run,
        labels: { ...call.labels, ...run?.labels },
      });
      const observed = new ObservedCall(proxy, route, identified);
      const step = await observed.recorder.recordObservation();
      if (step) await observed.reminders.claimNew(step, signal);
      observed.recorder.sentAt = core.context.now();
      return observed;
    } catch (error) {
      identifier.release(identified);
      throw error;
    }
  }

  private constructor(
    proxy: ProxyContext,
    route: Route,
    readonly identified: IdentifiedCall,
  ) {
    this.#proxy = proxy;
    this.#route = route;
    this.reminders = new CallReminders(proxy.core, identified);
    this.recorder = new CallRecorder(proxy.core, proxy.identifier, identified, route.upstream.origin);
    this.check = new ReplyCheck(proxy.core, this);
  }

  /** The reply after its check, which is `first` unless a redo has succeeded. */
  async choose(
    first: ProviderReply,
    agent: AgentRequest,
    response: ServerResponse,
    enforcer: Enforcer | null,
  ): Promise<ProviderReply> {
    return (await this.check.choose(first, agent, response, enforcer).catch(this.#report)) ?? first;
  }

  /** Records the outcome, the first time that it is called. */
  async finish(reply: ProviderReply | null, interruption: string | null): Promise<void> {
    if (this.#isFinished) return;
    this.#isFinished = true;
    const { identified, recorder, reminders, check } = this;
    const { core, identifier, background } = this.#proxy;
    if (reply && !interruption) await check.recordInShadow(reply).catch(this.#report);
    const recorded = recorder.recordReply(reply?.reader ?? null, interruption, reminders).catch(this.#report);
    identifier.release(identified);
    await recorded;
    const { run, kind } = identified;
    if (run?.lastAction && kind === "turn") await noteMcpCalls(core, run, run.lastAction.toolCalls);
    if (!recorder.pendingReplyId) return;
    const { adapter, bytes, owner } = identified.call;
    background.add(this.#route, owner, recorder.pendingReplyId, {
      adapter,
      bytes: bytes.length,
      check,
      record: (reader) => recorder.recordFetched(reader, reminders).catch(this.#report),
    });
  }

  readonly #report = (error: unknown): null => this.#proxy.core.reportUnobserved(error);
}

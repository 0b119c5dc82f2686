import { randomUUID } from "node:crypto";
import { type ForkPoint, isUsableId, type StepActed, type StepObserved } from "@onbook/schemas";
import { cut, within } from "@onbook/service";
import { readPosition, saveLedgerEntries } from "@onbook/store";
import { joinActions, type Reply, taskOf } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { IdentifiedCall, Identifier } from "../identify/identifier.ts";
import { resentKey } from "../identify/lookup-keys.ts";
import type { PlacedStep } from "../identify/step-order.ts";
import { policyOf } from "../read/call.ts";
import { keysOf, signatureHash } from "../read/history.ts";
import type { ReplyReader } from "../relay/reply-reader.ts";
import type { CallReminders } from "../remind/call-reminders.ts";
import { costOfCall } from "../spending/price.ts";
import { isUnfinished } from "./background-calls.ts";
import { keepHostedResults, withHostedResults } from "./hosted-results.ts";

const MAX_PROMPT_AGE_MS = 60_000;
/** More than any model writes. Hashing a longer text for its keys would hold up other callers. */
const MAX_REPLY_TEXT = 1_000_000;
/** Once it is cut, its keys match no later history. So only this is kept, which is more than its event has room for. */
const KEPT_OF_LONGER_TEXT = 100_000;

/** The record stage: publishes one proxied call's observation before the provider is called, and its action after. */
export class CallRecorder {
  sentAt: number;
  /** Set if the provider has only accepted the call, to the id under which the agent can fetch the output. */
  pendingReplyId: string | null = null;
  readonly #core: Core;
  readonly #identifier: Identifier;
  readonly #identified: IdentifiedCall;
  readonly #arrivedAt: number;
  readonly #upstreamUrl: string;
  #step: PlacedStep | null = null;
  #policyHash: string | null = null;
  /** Set if a hook has already recorded this step, under this id. */
  #promptStepId: string | null = null;

  constructor(core: Core, identifier: Identifier, identified: IdentifiedCall, upstreamUrl: string) {
    this.#upstreamUrl = upstreamUrl;
    this.#core = core;
    this.#identifier = identifier;
    this.#identified = identified;
    this.#arrivedAt = this.sentAt = core.context.now();
  }

  /** Whether anything is taken from the reply. A run without a name is later recognised by its summary. */
  get readsReply(): boolean {
    const { kind, call } = this.#identified;
    return kind === "turn" || (kind === "compaction" && !call.runId);
  }

  /** Publishes the step. Null if the call is no step, has no run yet, or has had its reminder from a hook. */
  async recordObservation(): Promise<StepObserved | null> {
    const { call, run, history, kind, forkedFrom } = this.#identified;
    if (!run || kind !== "turn") return null;
    this.#promptStepId = await this.#takePromptStep(run);
    const mayBeFork = call.runId && !run.labels && !history.last && !call.parentRunId;
    const step = this.#observe(run, mayBeFork ? await this.#identifier.finder.forkPoint(call) : forkedFrom);
    await this.#spooled(run);
    return this.#promptStepId ? null : step;
  }

  /** The call's run. A call without one opens it now, named after this reply, and its step is published. */
  runFor(reply: Reply): ActiveRun {
    const identified = this.#identified;
    if (identified.run) return identified.run;
    const { last, isStored } = identified.call;
    const [key = ""] = keysOf(
      last.before,
      last.action ? joinActions([last.action, reply]) : reply,
      isStored ?? false,
    );
    identified.run = this.#identifier.openRun(identified, reply, key);
    identified.run.calls++;
    this.#observe(identified.run, null);
    return identified.run;
  }

  /** What the provider bills for a reply to this call, whether or not the agent gets it. */
  billFor(reply: Reply | undefined): Pick<StepActed, "model" | "usage" | "costUsd"> {
    const requestedModel = this.#identified.call.model;
    const { usage = null, model = null } = reply ?? {};
    const priced = { model, usage, requestedModel, url: this.#upstreamUrl };
    return { model: model ?? requestedModel, usage, costUsd: costOfCall(this.#core.settings, priced) };
  }

  stepIdIn(run: ActiveRun): string {
    return this.#placeIn(run).stepId;
  }

  /** Resolves once the agent's next call, at any gateway, will find what it needs of this one. */
  async recordReply(
    reader: ReplyReader | null,
    interruption: string | null,
    reminders: CallReminders,
  ): Promise<void> {
    const { runs, tables, unreadable, context } = this.#core;
    const { call, kind } = this.#identified;
    if (kind !== "turn") {
      const { run } = this.#identified;
      if (run && reader) this.#identifier.finder.noteSummary(run.id, run.owner, reader.reply(null).text);
      return;
    }
    const reply = reader?.reply(interruption) ?? {
      ...call.adapter.dialect.readReply({}),
      error: interruption,
    };
    if (reply.text.length > MAX_REPLY_TEXT) reply.text = cut(reply.text, KEPT_OF_LONGER_TEXT);
    this.pendingReplyId = call.isBackground && isUnfinished(reply.stopReason) ? reply.id : null;
    // The call goes on at the provider, even if its stream has broken off.
    if (this.pendingReplyId) reply.error = null;
    if (reader?.understood === false)
      unreadable.add("reply", { ...this.#identified.run?.labels, ...call.labels });
    const action = call.last.action ? joinActions([call.last.action, reply]) : reply;
    const keys = keysOf(call.last.before, action, call.isStored ?? false);
    const { id, usage, stopReason, error } = reply;
    const model = reply.model ?? (error ? null : call.model);
    if (!this.#identified.run && error) return;
    const run = this.runFor(reply);
    const { stepId, previousStepId } = this.#placeIn(run);
    if (!this.pendingReplyId) {
      const said = error ? reply : action;
      const { text, reasoning } = said;
      const toolCalls = said.hostedCalls ? [...said.hostedCalls, ...said.toolCalls] : said.toolCalls;
      const ids = { stepId, actionId: randomUUID(), replyId: id && isUsableId(id) ? id : null };
      const { costUsd } = this.billFor(reply);
      const latencyMs = Math.max(0, Math.round(context.now() - this.sentAt));
      runs.act(
        run,
        { text, reasoning, toolCalls, model, usage, costUsd, stopReason, error, latencyMs, ...ids },
        call.keys,
      );
      keepHostedResults(run, stepId, said);
    }
    if (!error) reminders.expireWithdrawn(run);

    // A client may keep the part of a reply that it got, and a provider may keep a reply that nobody could read.
    const isKept = !error || action.text || action.signature || action.toolCalls.length > 0;
    const laterKeys = call.isDelta ? [resentKey(call.owner, action) ?? []].flat() : keys;
    const replyHashes = laterKeys.map((key) => key + signatureHash(action));
    const entries = isKept || reader?.understood === false ? reminders.deliver(run, stepId, replyHashes) : [];
    const step = {
      stepId,
      previousStepId,
      policyHash: this.#policyHash,
      reply: { ...reply, ...action },
      keys,
      entries,
    };
    await Promise.all([
      this.#spooled(run),
      entries.length > 0 && tables.ask((sql) => saveLedgerEntries(sql, entries)),
      isKept && this.#identifier.remember(this.#identified, run.id, step),
    ]);
  }

  /** Records the output of a background call. Its run may have left memory meanwhile. */
  async recordFetched(reader: ReplyReader, reminders: CallReminders): Promise<void> {
    const { run } = this.#identified;
    const current = run && (await this.#core.open(run.id, run.owner));
    if (!current) return;
    this.#identified.run = current;
    await this.recordReply(reader, null, reminders);
  }

  /** Waits a limited time for events that are masked on another thread. The outbox keeps their order either way. */
  #spooled(run: ActiveRun): Promise<unknown> | undefined {
    const { runs, settings } = this.#core;
    const spooled = runs.spooled(run.id);
    return spooled && within(settings.ledgerDeadline, spooled, () => {});
  }

  /** A client's prompt hook fires before its first model call, when nothing shows yet that it uses the proxy too. */
  async #takePromptStep(run: ActiveRun): Promise<string | null> {
    const { tables, context, settings } = this.#core;
    const { isClaudeCode, headers, last } = this.#identified.call;
    const { promptStep, isProxied } = run;
    run.isProxied = true;
    if (isProxied) return promptStep?.historyHash === last.before ? promptStep.stepId : null;
    if (!isClaudeCode && !("thread-id" in headers)) return null;
    const stored = promptStep ? null : (await tables.ask((sql) => readPosition(sql, run, null)))?.value;
    // Hooks record no prompt in a run that was proxied lately.
    const wasProxied = (stored?.proxiedAt ?? 0) > context.now() - settings.idleTime;
    const newest = stored?.isReported && !wasProxied ? stored.newest : null;
    const isPrompt = newest && !newest.actionId && newest.at > context.now() - MAX_PROMPT_AGE_MS;
    const stepId = promptStep?.stepId ?? (isPrompt ? newest.stepId : null);
    if (!stepId) return null;
    run.promptStep = { stepId, historyHash: last.before };
    if (!run.steps.has(stepId)) run.steps.set(stepId, run.steps.size);
    // The run is announced again, because hooks do not see the policy.
    run.labels = null;
    return stepId;
  }

  #observe(run: ActiveRun, forkedFrom: ForkPoint | null): StepObserved {
    const { call, history } = this.#identified;
    const { parentRunId, taskKey, labels, model, last, keys } = call;
    const at = this.#arrivedAt;
    // A sub-agent that inherits a history has its own task at the end of it.
    const task = (): string => (parentRunId && taskOf([last])) || taskOf(call.steps);
    const opening = { at, origin: "gateway" as const, parentRunId, taskKey, forkedFrom };
    this.#core.runs.start(run, labels, () => ({ ...opening, task: task(), policy: policyOf(call) }), keys);
    const { hash, changed } = history.policy.compare(call, history.last);
    this.#policyHash = hash;

    const { previousAction, ...step } = withHostedResults(run, this.#placeIn(run));
    const { traceparent } = call;
    return this.#core.runs.observe(
      run,
      { at, model, traceparent, policy: changed, ...step },
      keys,
      previousAction,
    );
  }

  #placeIn(run: ActiveRun): PlacedStep {
    const { call, history } = this.#identified;
    this.#step ??= history.order.place(run.id, call, this.#promptStepId);
    return this.#step;
  }
}

import { randomUUID } from "node:crypto";
import { type ForkPoint, isUsableId, type StepObserved } from "@onbook/schemas";
import { saveLedgerEntries } from "@onbook/store";
import { joinActions, taskOf } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { IdentifiedCall, Identifier } from "../identify/identifier.ts";
import { policyOf } from "../read/call.ts";
import { keysOf, signatureHash, stepIdOf } from "../read/history.ts";
import type { ReplyReader } from "../relay/reply-reader.ts";
import type { CallReminders } from "../remind/call-reminders.ts";

/** The record stage: publishes one proxied call's observation before the provider is called, and its action after. */
export class CallRecorder {
  sentAt: number;
  readonly #core: Core;
  readonly #identifier: Identifier;
  readonly #identified: IdentifiedCall;
  readonly #arrivedAt: number;
  #previousStepId: string | null = null;

  constructor(core: Core, identifier: Identifier, identified: IdentifiedCall) {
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

  /** Publishes the step. Null if the call is no step, or has no run yet. */
  async recordObservation(): Promise<StepObserved | null> {
    const { call, run, history, kind, forkedFrom } = this.#identified;
    if (!run || kind !== "turn") return null;
    const mayBeFork = call.runId && !run.labels && !history.last && !call.parentRunId;
    return this.#observe(run, mayBeFork ? await this.#identifier.finder.forkPoint(call) : forkedFrom);
  }

  /** Resolves once the agent's next call, at any gateway, will find what it needs of this one. */
  async recordReply(
    reader: ReplyReader | null,
    interruption: string | null,
    reminders: CallReminders,
  ): Promise<void> {
    const { runs, tables, metrics, context } = this.#core;
    const { call, kind } = this.#identified;
    let { run } = this.#identified;
    if (kind !== "turn") {
      if (run && reader) this.#identifier.finder.noteSummary(run.id, run.owner, reader.reply(null).text);
      return;
    }
    const reply = reader?.reply(interruption) ?? {
      ...call.adapter.dialect.readReply({}),
      error: interruption,
    };
    if (reader?.understood === false) metrics.unparsed.inc({ side: "reply" });
    const action = call.last.action ? joinActions([call.last.action, reply]) : reply;
    const keys = keysOf(call.last.before, action, call.isStored ?? false);
    const { id, model, usage, stopReason, error } = reply;
    if (!run) {
      if (error) return;
      run = this.#identifier.openRun(this.#identified, reply, keys[0] ?? "");
      this.#observe(run, null);
    }

    const stepId = stepIdOf(run.id, call.last.before);
    const { text, reasoning, toolCalls } = error ? reply : action;
    const ids = { stepId, actionId: randomUUID(), replyId: id && isUsableId(id) ? id : null };
    const latencyMs = Math.max(0, Math.round(context.now() - this.sentAt));
    runs.act(
      run,
      { ...ids, text, reasoning, toolCalls, model, usage, stopReason, error, latencyMs },
      call.keys,
    );
    if (!error) reminders.expireWithdrawn(run);

    // A client may keep the part of a reply that it got, and a provider may keep a reply that nobody could read.
    const isKept = !error || action.text || action.signature || action.toolCalls.length > 0;
    const replyHashes = keys.map((key) => key + signatureHash(action));
    const entries = isKept || reader?.understood === false ? reminders.deliver(run, stepId, replyHashes) : [];
    const step = {
      stepId,
      previousStepId: this.#previousStepId,
      reply: { ...reply, ...action },
      keys,
      entries,
    };
    await Promise.all([
      entries.length > 0 && tables.ask((sql) => saveLedgerEntries(sql, entries)),
      isKept && this.#identifier.remember(this.#identified, run.id, step),
    ]);
  }

  #observe(run: ActiveRun, forkedFrom: ForkPoint | null): StepObserved {
    const { call, history } = this.#identified;
    const { parentRunId, taskKey, labels, model, last, keys } = call;
    const at = this.#arrivedAt;
    // A sub-agent that inherits a history has its own task at the end of it.
    const task = (): string => (parentRunId && taskOf([last])) || taskOf(call.steps);
    const opening = { at, origin: "gateway" as const, parentRunId, taskKey, forkedFrom };
    this.#core.runs.start(run, labels, () => ({ ...opening, task: task(), policy: policyOf(call) }), keys);

    const stepId = stepIdOf(run.id, last.before);
    const { previousStepId, compaction } = history.follow(run.id, call);
    this.#previousStepId = previousStepId === stepId ? null : previousStepId;
    const step = { at, stepId, previousStepId: this.#previousStepId, compaction, model };
    return this.#core.runs.observe(run, { ...step, observation: last.observation }, keys);
  }
}

import { randomUUID } from "node:crypto";
import { type ForkPoint, isUsableId, type Mode, type StepObserved } from "@onbook/schemas";
import { type LedgerEntry, saveLedgerEntries } from "@onbook/store";
import { joinActions, type Reply, taskOf } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import { deedOf, RECENT_ACTIONS } from "../core/cue.ts";
import type { Reminder } from "../core/inbox.ts";
import type { Run } from "../core/runs.ts";
import { type Call, policyOf } from "./call.ts";
import { handleOf, isUnique, keysOf, markOf, sealOf, stepIdOf } from "./history.ts";
import type { Identifier } from "./identify.ts";
import { type Insert, placementIn, takesReminder } from "./insert.ts";
import type { ReplyReader } from "./reply.ts";
import type { PutBack, Thread } from "./thread.ts";
import type { Trail } from "./trail.ts";

/** A call's place. A call that opens a run without a name has no run until its reply. */
export interface Seat {
  run: Run | null;
  thread: Thread;
  forkedFrom: ForkPoint | null;
  /** Whether it names a run of another owner. */
  isForeign: boolean;
}

interface Stage {
  core: Core;
  trail: Trail;
  identifier: Identifier;
  threadOf(run: Run): Thread;
}

/** One attempt at a step: its observation and reminder on the way in, its action on the way out. */
export class Turn {
  private readonly core: Core;
  private readonly arrivedAt: number;
  private sentAt: number;
  private previousStepId: string | null = null;
  private withdrawn: string | null = null;
  private carried: (Reminder & { placement: string; isPutBack: boolean }) | null = null;

  constructor(
    private readonly stage: Stage,
    private readonly call: Call,
    private readonly seat: Seat,
  ) {
    this.core = stage.core;
    this.arrivedAt = this.sentAt = this.core.context.now();
  }

  /** Publishes the step, holds the call if it should be held, and returns its new reminder. */
  async open(mode: Mode, putBacks: readonly PutBack[], signal: AbortSignal): Promise<Insert | null> {
    const { call, core } = this;
    const { run, thread } = this.seat;
    if (!run) return null;
    const mayBeFork = call.runId && !run.labels && !thread.last && !call.parentRunId;
    const forkedFrom = mayBeFork ? await this.stage.identifier.origin(call) : this.seat.forkedFrom;
    const step = this.observe(run, thread, forkedFrom);
    const { stepId } = step;

    // The reply will lengthen the trailing assistant turn, and that turn's reminder must stay with it.
    const resumed = putBacks.find(({ link }) => link === call.last);
    if (resumed) this.carried = { ...resumed, isPutBack: true };
    if (!takesReminder(call)) return null;

    const deeds = (): string[] =>
      call.isDelta ? run.deeds : call.replies.slice(-RECENT_ACTIONS).map(({ action }) => deedOf(action));
    if (mode === "on" && core.holds(step, deeds)) await core.reminders.wait(run, stepId, signal);
    if (signal.aborted) return null;
    const reminder = await core.reminders.claim(run, stepId, mode, (earlier) => {
      const index = call.links.findLastIndex(({ before }) => stepIdOf(run.id, before) === earlier);
      return index < 0 ? 0 : call.links.length - 1 - index;
    });
    this.sentAt = core.context.now();
    if (!reminder) return null;
    const { reviewId, text } = reminder;
    this.carried = { reviewId, text, ...placementIn(call, core.settings.placement) };
    return { ...this.carried, link: call.last };
  }

  /** The call goes again without its new reminder. */
  withdraw(): void {
    this.withdrawn = this.carried?.reviewId ?? null;
    this.carried = null;
  }

  /** Resolves once the agent's next call, at any gateway, will find what it needs of this one. */
  async close(reader: ReplyReader | null, interruption: string | null): Promise<void> {
    const { call, core } = this;
    const reply = reader?.reply(interruption) ?? { ...call.api.dialect.readReply({}), error: interruption };
    if (reader?.understood === false) core.metrics.unparsed.inc({ side: "reply" });
    const action = call.last.action ? joinActions([call.last.action, reply]) : reply;
    const keys = keysOf(call.last.before, action, call.isStored);

    let { run, thread } = this.seat;
    if (!run) {
      if (reply.error) return;
      run = core.runs.add(this.stage.identifier.name(call, reply, keys[0] ?? ""), call.owner);
      thread = Object.assign(this.stage.threadOf(run), { blind: thread.blind });
      this.observe(run, thread, null);
    }
    const stepId = stepIdOf(run.id, call.last.before);
    const { text, reasoning, toolCalls } = reply.error ? reply : action;
    const { id: replyId, model, usage, stopReason, error } = reply;
    const latencyMs = Math.max(0, Math.round(core.context.now() - this.sentAt));
    const acted = {
      stepId,
      actionId: randomUUID(),
      text,
      reasoning,
      toolCalls,
      model,
      usage,
      stopReason,
      error,
    };
    core.runs.act(
      run,
      { ...acted, replyId: replyId && isUsableId(replyId) ? replyId : null, latencyMs },
      call.keys,
    );

    if (this.withdrawn && !error) core.reminders.refused(run, this.withdrawn);

    // A client may keep the part of a reply that it got, and a provider may keep a reply that nobody could read.
    const isKept = !error || action.text || action.signature || action.toolCalls.length > 0;
    const entries =
      isKept || reader?.understood === false ? this.deliver(run, stepId, keys, sealOf(action)) : [];
    await Promise.all([
      entries.length > 0 && core.tables.ask((sql) => saveLedgerEntries(sql, entries)),
      isKept && this.remember(run, thread, stepId, { ...reply, ...action }, keys, entries),
    ]);
  }

  private observe(run: Run, thread: Thread, forkedFrom: ForkPoint | null): StepObserved {
    const { call, arrivedAt: at } = this;
    const { parentRunId, taskKey, links } = call;
    // A sub-agent that inherits a history has its own task at the end of it.
    const task = (): string => (parentRunId && taskOf([call.last])) || taskOf(links);
    const opening = { at, origin: "gateway" as const, parentRunId, taskKey, forkedFrom };
    this.core.runs.start(
      run,
      call.labels,
      () => ({ ...opening, task: task(), policy: policyOf(call) }),
      call.keys,
    );

    const stepId = stepIdOf(run.id, call.last.before);
    const { previousStepId, compaction } = follow(call, run.id, thread);
    this.previousStepId = previousStepId === stepId ? null : previousStepId;
    const step = { at, stepId, previousStepId: this.previousStepId, compaction, model: call.model };
    thread.compacting = false;
    thread.usesTools ||= call.hasTools;
    return this.core.runs.observe(run, { ...step, observation: call.last.observation }, call.keys);
  }

  private deliver(run: Run, stepId: string, keys: string[], seal: string): LedgerEntry[] {
    if (!this.carried) return [];
    const { reviewId, text, placement, isPutBack } = this.carried;
    const historyHash = isPutBack ? this.call.last.before : null;
    return (isPutBack ? keys.map((key) => key + seal) : [null]).flatMap((replyHash) => {
      this.core.reminders.deliver(run, { reviewId, text }, { stepId, placement, historyHash, replyHash });
      return replyHash ? [{ replyHash, reviewId, runId: run.id, text, placement }] : [];
    });
  }

  private async remember(
    run: Run,
    thread: Thread,
    stepId: string,
    reply: Reply,
    keys: string[],
    entries: LedgerEntry[],
  ): Promise<void> {
    const { call, previousStepId } = this;
    const { owner, isStored, runId: named } = call;
    const handles = [
      ...keys,
      markOf(owner, reply) ?? [],
      isStored && reply.id ? handleOf(owner, reply.id) : [],
    ].flat();
    thread.record(handles, stepId, entries);
    if (reply.error) return;

    const isFirst = thread.last === null;
    const [depth, at] = [call.links.length, Math.max(this.core.context.now(), (thread.last?.at ?? 0) + 1)];
    if (!named) {
      this.stage.identifier.advance(run.id, thread.tip, handles);
      thread.successors.set(previousStepId, stepId);
    }
    Object.assign(thread, { last: { stepId, depth, at }, tip: handles });
    const row = { runId: run.id, stepId, previousStepId, depth, blind: thread.blind, at };
    this.stage.trail.add(handles.map((handle) => ({ ...row, handle })));
    // Otherwise another gateway can do without the row: a header or an earlier reply leads it to the run.
    const isNeeded = isFirst || (!named && (isStored || !isUnique(reply)));
    if (isNeeded) await this.stage.trail.flush();
  }
}

/** How a call follows on from its run's past. */
function follow(
  call: Call,
  runId: string,
  thread: Thread,
): { previousStepId: string | null; compaction: boolean } {
  const { last, compacting } = thread;
  const previous = call.links.at(-2);
  const direct = thread.stepOf(previous ? previous.key : call.continues);
  if (direct || !last) return { previousStepId: direct, compaction: compacting && !direct };
  const compaction = compacting || (!call.isDelta && call.links.length < last.depth);
  const edited = previous?.action && thread.stepOf(markOf(call.owner, previous.action));
  // A history that has grown by more than a step was answered elsewhere in between.
  const elsewhere =
    previous && !compaction && call.links.length > last.depth + 1 && stepIdOf(runId, previous.before);
  return { previousStepId: edited || elsewhere || last.stepId, compaction };
}

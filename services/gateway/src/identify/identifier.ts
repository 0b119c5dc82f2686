import type { ForkPoint, Mode } from "@onbook/schemas";
import type { LedgerEntry } from "@onbook/store";
import type { Reply } from "@onbook/transcripts";
import type { CallKind } from "../adapters/adapter.ts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";
import type { Call } from "../read/call.ts";
import { contentKey, replyIdKey, stepIdOf } from "../read/history.ts";
import { keysForRewriting, keysForWindow } from "./lookup-keys.ts";
import { ReplyWriter } from "./reply-writer.ts";
import { continuing, RunFinder, type RunMatch } from "./run-finder.ts";
import { RunHistory } from "./run-history.ts";

/** A call with its run. */
export interface IdentifiedCall {
  call: Call;
  /** Null for another token's run, and for a call that opens a run without a name, until its reply. */
  run: ActiveRun | null;
  history: RunHistory;
  forkedFrom: ForkPoint | null;
  mode: Mode;
  /** `foreign` is a call that names another token's run. */
  kind: CallKind | "off" | "foreign" | "forgotten";
  /** False if the ledger was needed and could not be read. */
  hasLedger: boolean;
}

/** A step that has been answered, with the keys that later requests may give its reply. */
export interface AnsweredStep {
  stepId: string;
  previousStepId: string | null;
  policyHash: string | null;
  reply: Reply;
  keys: string[];
  entries: LedgerEntry[];
}

/** The identify stage: finds each call's run, and remembers replies so that the next call's can be found. */
export class Identifier {
  readonly finder: RunFinder;
  readonly #core: Core;
  readonly #writer: ReplyWriter;
  readonly #histories = new WeakMap<ActiveRun, RunHistory>();

  constructor(core: Core) {
    this.#core = core;
    this.#writer = new ReplyWriter(core);
    this.finder = new RunFinder(core, this.#writer, (runId) => {
      const run = core.runs.get(runId);
      return run && this.#historyOf(run);
    });
    // The table may lack a delivery for a while: its gateway could not write it, or a rebuild has just replaced it.
    core.events.on("delivered", ({ replyHash, ...delivery }) => {
      const run = core.runs.get(delivery.runId);
      if (run && replyHash) this.#historyOf(run).addDelivery(delivery.stepId, { ...delivery, replyHash });
    });
  }

  /** The call counts as in flight in its run until `release`. */
  async identify(call: Call): Promise<IdentifiedCall> {
    const { runs, tables, context, metrics } = this.#core;
    const { runId, owner } = call;
    const pick = runId ? (): RunMatch => continuing(runId) : await this.finder.search(call);
    let match = pick();
    // Opening a run takes time, in which another call may take it.
    while (match && !runs.get(match.runId) && (await this.#core.openExactly(match.runId, owner)))
      match = pick();
    const found = match && runs.get(match.runId);
    const run = found?.owner === owner ? found : null;
    const history = run ? this.#historyOf(run) : new RunHistory();
    if (run) {
      run.calls++;
      run.seenAt = context.now();
      if (call.kind === "turn") history.stepInFlight = stepIdOf(run.id, call.last.before);
    }
    try {
      const mode = await this.#core.mode({ ...run?.labels, ...call.labels }, owner);
      const hasLedger = await history.load(tables, run?.id ?? null, call);
      const unobserved = (await this.#isForgotten(call, match, run)) ? "forgotten" : mode === "off" && mode;
      const kind = match && !run ? "foreign" : unobserved || kindInRun(call, history);
      metrics.calls.inc({ api: call.adapter.name, kind });
      history.order.compacting ||= kind === "compaction";
      history.usesTools ||= kind === "turn" && call.hasTools;
      return { call, run, history, forkedFrom: (run && match?.forkedFrom) ?? null, mode, kind, hasLedger };
    } catch (error) {
      this.release({ call, run, history });
      throw error;
    }
  }

  release({ call, run, history }: Pick<IdentifiedCall, "call" | "run" | "history">): void {
    if (!run) return;
    run.calls--;
    if (history.stepInFlight === stepIdOf(run.id, call.last.before)) history.stepInFlight = null;
  }

  /** Opens the run of a call that had none, under a name taken from its reply. */
  openRun({ call, history }: IdentifiedCall, reply: Reply, key: string): ActiveRun {
    const run = this.#core.runs.add(this.finder.nameRun(call, reply, key), call.owner);
    this.#histories.set(run, history);
    return run;
  }

  /** Resolves once the agent's next call, at any gateway, can be traced to this run. */
  async remember({ call, history }: IdentifiedCall, runId: string, step: AnsweredStep): Promise<void> {
    const { stepId, previousStepId, policyHash, reply } = step;
    const { owner, isStored, runId: named } = call;
    const rewritingKeys = keysForRewriting(call, reply);
    const idKey = isStored && reply.id ? replyIdKey(owner, reply.id) : [];
    const keys = [...step.keys, contentKey(owner, reply) ?? [], idKey, ...rewritingKeys].flat();
    history.addReply(keys, stepId, step.entries);
    if (reply.error) return;

    const isFirst = history.last === null;
    const [depth, at] = [call.steps.length, Math.max(this.#core.context.now(), (history.last?.at ?? 0) + 1)];
    const newestKeys = [...keys, ...keysForWindow(call, reply)];
    if (!named) {
      this.finder.advance(runId, history.newestKeys, newestKeys);
      history.successors.set(previousStepId, stepId);
    }
    history.last = { stepId, depth, at, policyHash };
    history.newestKeys = newestKeys;
    history.order.noteAnswer(stepId);
    const row = {
      runId,
      stepId,
      previousStepId,
      depth,
      sentWithoutLedger: history.sentWithoutLedger,
      policyHash,
      at,
    };
    this.#writer.add(keys.map((lookupKey) => ({ lookupKey, ...row })));
    // Otherwise another gateway can do without the row: a header or an earlier reply leads it to the run.
    if (isFirst || (!named && (isStored || rewritingKeys.length > 0))) await this.#writer.flush();
  }

  stop(): Promise<void> {
    return this.#writer.flush();
  }

  /** A new sub-agent or branch of a forgotten run would record its text again, so it counts as forgotten too. */
  async #isForgotten(call: Call, match: RunMatch | null, run: ActiveRun | null): Promise<boolean> {
    const { forgotten } = this.#core;
    if (run && forgotten.has(run.id)) return true;
    const source = match?.forkedFrom?.runId ?? call.parentRunId;
    return Boolean(source && !run?.labels && (await forgotten.check(source)));
  }

  #historyOf(run: ActiveRun): RunHistory {
    const history = this.#histories.get(run) ?? new RunHistory();
    this.#histories.set(run, history);
    return history;
  }
}

/** In a run that uses tools, a call with neither tools nor history is a side call, such as for a title. */
function kindInRun(call: Call, history: RunHistory): CallKind {
  const isUnrelated = history.usesTools && !call.hasTools && call.replies.length === 0 && !call.isDelta;
  return isUnrelated && !call.isDeclared && call.kind === "turn" ? "side" : call.kind;
}

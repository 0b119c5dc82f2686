import type { Mode } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import { hasClaims } from "@onbook/store";
import type { Core } from "../core/core.ts";
import type { Run } from "../core/runs.ts";
import type { Call } from "./call.ts";
import { stepIdOf } from "./history.ts";
import { continuing, Identifier, type Identity } from "./identify.ts";
import { type Rewrite, rewrite } from "./insert.ts";
import type { ReplyReader } from "./reply.ts";
import { Thread } from "./thread.ts";
import { Trail } from "./trail.ts";
import { type Seat, Turn } from "./turn.ts";

/** One call on its way to the provider. */
export interface Attempt {
  /** Null if the request goes as it came. */
  rewrite: Rewrite | null;
  readsReply: boolean;
  /** Takes the new reminder back out, and gives the request without it. Null if the call has none. */
  withdraw: (() => Rewrite | null) | null;
  /** The request with leave to drop its thinking. Null unless a reminder can have broken a signature in it. */
  loosen(): Promise<Rewrite | null>;
  /** Records the outcome, the first time that it is called. It never rejects. */
  finish(reader: ReplyReader | null, interruption: string | null): Promise<void>;
}

/** Finds each call's run, and decides what goes into the call and what is recorded of it. */
export class Observer {
  readonly trail: Trail;
  readonly identifier: Identifier;
  private readonly threads = new WeakMap<Run, Thread>();

  constructor(readonly core: Core) {
    this.trail = new Trail(core);
    this.identifier = new Identifier(core, this.trail, (runId) => {
      const run = core.runs.get(runId);
      return run && this.threadOf(run);
    });
    // The table may lack a delivery for a while: its gateway could not write it, or a rebuild has just replaced it.
    core.events.on("delivered", ({ replyHash, ...delivery }) => {
      const run = core.runs.get(delivery.runId);
      if (run && replyHash) this.threadOf(run).note(delivery.stepId, { ...delivery, replyHash });
    });
  }

  /** Never rejects: after a fault of the gateway's own, the call goes as it came. */
  async begin(call: Call, signal: AbortSignal): Promise<Attempt | null> {
    const seat = await this.guard(() => this.seat(call));
    if (seat === null) return null;
    let left = false;
    const leave = (): void => {
      left = true;
      if (seat.run) seat.run.calls--;
      if (seat.run && seat.thread.calling === stepIdOf(seat.run.id, call.last.before))
        seat.thread.calling = null;
    };
    const plan = await this.guard(() => this.plan(call, seat, signal));
    return {
      rewrite: plan?.rewrite ?? null,
      withdraw: plan?.withdraw ?? null,
      loosen: async () => (plan ? this.guard(plan.loosen) : null),
      readsReply: Boolean(plan?.record),
      finish: async (reader, interruption) => {
        if (left) return;
        leave();
        await this.guard(async () => plan?.record?.(reader, interruption));
      },
    };
  }

  threadOf(run: Run): Thread {
    const thread = this.threads.get(run) ?? new Thread();
    this.threads.set(run, thread);
    return thread;
  }

  stop(): Promise<void> {
    return this.trail.flush();
  }

  private async seat(call: Call): Promise<Seat> {
    const { runId, owner } = call;
    const pick = runId ? (): Identity => continuing(runId) : await this.identifier.search(call);
    let identity = pick();
    // Opening a run takes time, in which another call may take it.
    while (identity && !this.core.runs.get(identity.runId) && (await this.core.open(identity.runId, owner))) {
      identity = pick();
    }
    const run = identity && this.core.runs.get(identity.runId);
    if (!identity || run?.owner !== owner) {
      return { run: null, thread: new Thread(), forkedFrom: null, isForeign: identity !== null };
    }
    const thread = this.threadOf(run);
    run.calls++;
    run.seenAt = this.core.context.now();
    if (call.kind === "turn") thread.calling = stepIdOf(run.id, call.last.before);
    return { run, thread, forkedFrom: identity.forkedFrom, isForeign: false };
  }

  private async plan(
    call: Call,
    seat: Seat,
    signal: AbortSignal,
  ): Promise<Pick<Attempt, "rewrite" | "withdraw" | "loosen"> & { record: Attempt["finish"] | null }> {
    const { run, thread } = seat;
    const mode = await this.core.mode({ ...run?.labels, ...call.labels });
    const isComplete = await thread.learn(this.core.tables, run?.id ?? null, call);
    const putBacks = thread.putBacks(run?.id ?? null, call);
    const kind = kindOf(call, seat, mode);
    this.core.metrics.calls.inc({ api: call.api.name, kind });

    const turn = kind === "turn" ? new Turn(this, call, seat) : null;
    const offer = await turn?.open(mode, putBacks, signal);
    let mayMismatch = !isComplete || (thread.blind && putBacks.length > 0);
    const inserts = offer ? [...putBacks, offer] : putBacks;
    const result = rewrite(call, inserts, mayMismatch);
    const noteDrop = (): void => {
      this.core.metrics.thinkingDrops.inc();
      thread.blind = true;
    };
    if (result?.dropsThinking) noteDrop();
    thread.compacting ||= kind === "compaction";

    const withdraw = (): Rewrite | null => {
      turn?.withdraw();
      return rewrite(call, putBacks, mayMismatch);
    };
    // The ledger can answer and still lack what another gateway could not write: a delivery, or that it went blind.
    const loosen = async (): Promise<Rewrite | null> => {
      const loose = mayMismatch ? null : rewrite(call, inserts, true);
      if (!loose?.dropsThinking || (putBacks.length === 0 && !(await this.mayHaveReminded(run, call))))
        return null;
      mayMismatch = true;
      noteDrop();
      return loose;
    };
    const noteSummary: Attempt["finish"] = async (reader) => {
      if (run && reader) this.identifier.noteSummary(run.id, run.owner, reader.reply(null).text);
    };
    return {
      rewrite: result,
      withdraw: offer ? withdraw : null,
      loosen,
      record: turn?.close.bind(turn) ?? (kind === "compaction" && !call.runId ? noteSummary : null),
    };
  }

  /** Whether an earlier step of this history may have carried a reminder. */
  private async mayHaveReminded(run: Run | null, { links }: Call): Promise<boolean> {
    if (!run) return false;
    const stepIds = links.slice(0, -1).map(({ before }) => stepIdOf(run.id, before));
    return (await this.core.tables.ask((sql) => hasClaims(sql, run.id, stepIds)))?.value ?? true;
  }

  private async guard<T>(work: () => Promise<T>): Promise<T | null> {
    try {
      return await work();
    } catch (error) {
      this.core.metrics.unparsed.inc({ side: "request" });
      this.core.context.logger.error(`A call went through unobserved (${messageOf(error)}).`);
      return null;
    }
  }
}

function kindOf(call: Call, { thread, isForeign }: Seat, mode: Mode): string {
  if (isForeign) return "foreign";
  if (mode === "off") return "off";
  // An agent that works with tools has stepped aside when it asks something with neither them nor its history.
  const isAside = thread.usesTools && !call.hasTools && call.replies.length === 0 && !call.isDelta;
  return isAside && !call.isDeclared && call.kind === "turn" ? "side" : call.kind;
}

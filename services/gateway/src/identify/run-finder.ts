import { randomUUID } from "node:crypto";
import type { ForkPoint } from "@onbook/schemas";
import { findRunsOfReply, type ReplyWithSuccessors } from "@onbook/store";
import { hashOf, type Reply, taskOf } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import type { Call } from "../read/call.ts";
import { contentKey, isUnique, stepIdOf } from "../read/history.ts";
import { droppedKeyIn, newestKeysIn, quotedKeysIn, windowKeyIn } from "./lookup-keys.ts";
import type { ReplyWriter } from "./reply-writer.ts";
import type { RunHistory } from "./run-history.ts";

export interface RunMatch {
  runId: string;
  forkedFrom: ForkPoint | null;
}

/** A lookup key of a reply in a request, and the history hash of the step after that reply. */
interface SearchKey {
  lookupKey: string;
  before: string;
}

const MAX_NEWEST_REPLIES = 200_000;
const MAX_SUMMARIES = 100;
const EXCERPT_LENGTH = 120;
const MAX_SEARCH_KEYS = 400;

/** Works out from a conversation alone which run it belongs to, and which run it branched off. */
export class RunFinder {
  /** For each lookup key, the runs whose newest reply has it. */
  readonly #runsByNewestReply: LRUCache<string, Set<string>>;
  /** An excerpt of each summary that a run has just asked for, by which its next history is known. */
  readonly #summaries: LRUCache<string, { owner: string | null; excerpt: string }>;
  readonly #core: Core;
  readonly #writer: ReplyWriter;
  readonly #historyOf: (runId: string) => RunHistory | undefined;

  constructor(core: Core, writer: ReplyWriter, historyOf: (runId: string) => RunHistory | undefined) {
    this.#core = core;
    this.#writer = writer;
    this.#historyOf = historyOf;
    this.#runsByNewestReply = new LRUCache({
      maxSize: MAX_NEWEST_REPLIES,
      sizeCalculation: () => 1,
      ttl: 600_000,
    });
    core.every(60_000, () => this.#runsByNewestReply.purgeStale());
    this.#summaries = new LRUCache({ max: MAX_SUMMARIES, ttl: 600_000 });
  }

  /**
   * Looks up a call that has no run header. The function returned picks its run, or null if it opens a new one.
   * It is synchronous, so the caller can pick a run and mark it busy at once, and two equal calls get two runs.
   */
  async search(call: Call): Promise<() => RunMatch | null> {
    const [newest, opening] = [call.replies.at(-1), call.replies[0]];
    const [candidate, rival] = this.#runsEndingIn(call);
    const isCertain = (!newest || isUnique(newest.action)) && !rival;
    if (candidate && isCertain && !this.#historyOf(candidate)?.stepInFlight)
      return () => continuing(candidate);

    const searchKeys = searchKeysOf(call);
    const found = await this.#runsOf(searchKeys);
    const before = searchKeys.find(({ lookupKey }) => lookupKey === found?.[0]?.lookupKey)?.before;
    // Without the tables, this is the id that the run took from its first reply.
    const guess = !found && opening && isUnique(opening.action) ? `run-${opening.key}` : null;
    return () => {
      const candidates = this.#runsEndingIn(call);
      const free = this.#idleAmong(candidates);
      const sliding = this.#slidingRun(call, found ?? []);
      if (sliding) return continuing(sliding);
      if (found && before) return this.#choose(call, found, before, free);
      const runId = free ?? candidates[0] ?? this.#summarised(call) ?? guess;
      return runId ? continuing(runId) : null;
    };
  }

  /** Whether a run of the call's owner was given one of its replies. */
  async knows(call: Call): Promise<boolean> {
    return this.#runsEndingIn(call).length > 0 || Boolean((await this.#runsOf(searchKeysOf(call)))?.length);
  }

  /** Where the history of a newly named run left another run. */
  async forkPoint(call: Call): Promise<ForkPoint | null> {
    const [source] = (await this.#runsOf(searchKeysOf(call))) ?? [];
    return source && source.runId !== call.runId ? { runId: source.runId, stepId: source.stepId } : null;
  }

  /** The id of a run that this reply opens. Two agents can be given the same words, and still are two runs. */
  nameRun(call: Call, reply: Reply, key: string): string {
    const id = `run-${key}`;
    const isFree = call.replies.length === 0 && isUnique(reply) && !this.#core.runs.get(id);
    return isFree ? id : `run-${hashOf(randomUUID())}`;
  }

  /** Moves a run from the lookup keys of its previous reply to those of its newest. */
  advance(runId: string, from: readonly string[], to: readonly string[]): void {
    for (const lookupKey of from) {
      const runs = this.#runsByNewestReply.get(lookupKey);
      if (runs?.delete(runId) && runs.size === 0) this.#runsByNewestReply.delete(lookupKey);
    }
    for (const lookupKey of to)
      this.#runsByNewestReply.set(
        lookupKey,
        (this.#runsByNewestReply.get(lookupKey) ?? new Set<string>()).add(runId),
      );
  }

  noteSummary(runId: string, owner: string | null, summary: string): void {
    // Clients trim a summary's ends, and some drop the analysis that comes first.
    const line = summary.split("\n").findLast((text) => text.trim().length >= EXCERPT_LENGTH / 3);
    if (line)
      this.#summaries.set(runId, {
        owner,
        excerpt: line
          .replace(/<\/?\w+>/g, "")
          .trim()
          .slice(0, EXCERPT_LENGTH),
      });
  }

  #summarised(call: Call): string | null {
    if (this.#summaries.size === 0) return null;
    const opening = taskOf(call.steps) + (call.replies[0]?.action.text ?? "");
    for (const [runId, { owner, excerpt }] of this.#summaries.entries()) {
      if (owner === call.owner && excerpt && opening.includes(excerpt)) return runId;
    }
    return null;
  }

  #runsEndingIn(call: Call): string[] {
    const key = newestKeysIn(call).find((lookupKey) => this.#runsByNewestReply.has(lookupKey));
    return this.#runsWith(key);
  }

  #runsWith(lookupKey: string | null | undefined): string[] {
    return [...(this.#runsByNewestReply.get(lookupKey ?? "") ?? [])];
  }

  #idleAmong(runIds: string[]): string | undefined {
    return runIds.find((runId) => !this.#historyOf(runId)?.stepInFlight);
  }

  /** The run whose last steps this call holds, if no run ends in its whole history. */
  #slidingRun(call: Call, found: ReplyWithSuccessors[]): string | undefined {
    if (this.#runsWith(call.replies.at(-1)?.key).length > 0) return undefined;
    const runId = this.#idleAmong(this.#runsWith(windowKeyIn(call)));
    const isAnothers =
      !found.some((reply) => reply.runId === runId) && found.some((reply) => reply.nextStepIds.length === 0);
    return isAnothers ? undefined : runId;
  }

  /** Prefers a run with no step after the reply, then one that is retrying its next step. Otherwise this is a fork. */
  #choose(
    call: Call,
    found: ReplyWithSuccessors[],
    before: string,
    idleRunId: string | undefined,
  ): RunMatch | null {
    const [source] = found;
    if (!source || call.kind !== "turn") return source ? continuing(source.runId) : null;
    const runs = found.map(({ runId, stepId, nextStepIds }) => {
      const history = this.#historyOf(runId);
      const here = [history?.stepInFlight, history?.successors.get(stepId)].filter((id) => id);
      return { runId, next: [...nextStepIds, ...here] };
    });
    const runId =
      runs.find(({ next }) => next.length === 0)?.runId ??
      (idleRunId && !found.some((other) => other.runId === idleRunId) ? idleRunId : undefined) ??
      runs.find(({ runId, next }) => next.includes(stepIdOf(runId, before)))?.runId;
    if (runId) return continuing(runId);
    const forkedFrom = { runId: source.runId, stepId: source.stepId };
    return { runId: `run-${hashOf(source.runId, "fork", before)}`, forkedFrom };
  }

  async #runsOf(searchKeys: SearchKey[]): Promise<ReplyWithSuccessors[] | null> {
    if (searchKeys.length === 0) return [];
    await this.#writer.flush();
    const lookupKeys = searchKeys.map(({ lookupKey }) => lookupKey);
    return (await this.#core.tables.ask((sql) => findRunsOfReply(sql, lookupKeys)))?.value ?? null;
  }
}

export function continuing(runId: string): RunMatch {
  return { runId, forkedFrom: null };
}

/** Newest first. */
function searchKeysOf(call: Call): SearchKey[] {
  const { steps, continues, owner, last } = call;
  const recent = steps.slice(-MAX_SEARCH_KEYS / 2);
  const searchKeys = recent.flatMap(({ key, action }, index) => {
    const { before } = recent[index + 1] ?? last;
    const isNewest = key !== null && key === call.replies.at(-1)?.key;
    const keys = isNewest ? newestKeysIn(call).reverse() : [action && contentKey(owner, action), key];
    return keys.flatMap((lookupKey) => (lookupKey ? [{ lookupKey, before }] : []));
  });
  if (continues) searchKeys.unshift({ lookupKey: continues, before: (steps[0] ?? last).before });
  const hints = call.kind === "compaction" ? quotedKeysIn(call) : [droppedKeyIn(call) ?? []].flat();
  return [...hints.map((lookupKey) => ({ lookupKey, before: last.before })), ...searchKeys.reverse()];
}

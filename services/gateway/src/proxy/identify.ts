import { randomUUID } from "node:crypto";
import type { ForkPoint } from "@onbook/schemas";
import { findRunsOfReply, type Sighting } from "@onbook/store";
import { hashOf, type Reply, taskOf } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import { repeat } from "../core/time.ts";
import type { Call } from "./call.ts";
import { isUnique, markOf, stepIdOf } from "./history.ts";
import type { Thread } from "./thread.ts";
import type { Trail } from "./trail.ts";

export interface Identity {
  runId: string;
  forkedFrom: ForkPoint | null;
}

/** A handle of a reply in a request, and the history of the step after that reply. */
interface Clue {
  handle: string;
  before: string;
}

const MAX_TIPS = 200_000;
const MAX_SUMMARIES = 100;
const EXCERPT_LENGTH = 120;
const MAX_CLUES = 400;

/** Works out from a conversation alone which run it belongs to, and which run it branched off. */
export class Identifier {
  /** For each handle, the runs whose newest reply has it. */
  private readonly tips: LRUCache<string, Set<string>>;
  /** An excerpt of each summary that a run has just asked for, by which its next history is known. */
  private readonly summaries: LRUCache<string, { owner: string | null; excerpt: string }>;

  constructor(
    private readonly core: Core,
    private readonly trail: Trail,
    private readonly threadOf: (runId: string) => Thread | undefined,
  ) {
    this.tips = new LRUCache({
      maxSize: MAX_TIPS,
      sizeCalculation: () => 1,
      ttl: 600_000,
    });
    void repeat(60_000, core.draining, () => this.tips.purgeStale());
    this.summaries = new LRUCache({ max: MAX_SUMMARIES, ttl: 600_000 });
  }

  /**
   * Looks up a call that has no run header. The function returned picks its run, or null if it opens a new one.
   * It is apart so that the caller can pick a run and take it in one go, and two like calls get two runs.
   */
  async search(call: Call): Promise<() => Identity | null> {
    const [newest, opening] = [call.replies.at(-1), call.replies[0]];
    const [tip, rival] = this.tipsOf(call);
    const isCertain = (!newest || isUnique(newest.action)) && !rival;
    if (tip && isCertain && !this.threadOf(tip)?.calling) return () => continuing(tip);

    const clues = cluesIn(call);
    const found = await this.runsOf(clues);
    const before = clues.find(({ handle }) => handle === found?.[0]?.handle)?.before;
    // Without the tables, this is the id that the run took from its first reply.
    const guess = !found && opening && isUnique(opening.action) ? `run-${opening.key}` : null;
    return () => {
      const tips = this.tipsOf(call);
      const free = tips.find((runId) => !this.threadOf(runId)?.calling);
      if (found && before) return this.choose(call, found, before, free);
      const runId = free ?? tips[0] ?? this.summarised(call) ?? guess;
      return runId ? continuing(runId) : null;
    };
  }

  /** Where the history of a newly named run left another run. */
  async origin(call: Call): Promise<ForkPoint | null> {
    const [source] = (await this.runsOf(cluesIn(call))) ?? [];
    return source && source.runId !== call.runId ? { runId: source.runId, stepId: source.stepId } : null;
  }

  /** The id of a run that this reply opens. Two agents can be given the same words, and still are two runs. */
  name(call: Call, reply: Reply, key: string): string {
    const id = `run-${key}`;
    const isFree = call.replies.length === 0 && isUnique(reply) && !this.core.runs.get(id);
    return isFree ? id : `run-${hashOf(randomUUID())}`;
  }

  advance(runId: string, from: readonly string[], to: readonly string[]): void {
    for (const handle of from) {
      const runs = this.tips.get(handle);
      if (runs?.delete(runId) && runs.size === 0) this.tips.delete(handle);
    }
    for (const handle of to) this.tips.set(handle, (this.tips.get(handle) ?? new Set<string>()).add(runId));
  }

  noteSummary(runId: string, owner: string | null, summary: string): void {
    // Clients trim a summary's ends, and some drop the analysis that comes first.
    const line = summary.split("\n").findLast((text) => text.trim().length >= EXCERPT_LENGTH / 3);
    if (line)
      this.summaries.set(runId, {
        owner,
        excerpt: line
          .replace(/<\/?\w+>/g, "")
          .trim()
          .slice(0, EXCERPT_LENGTH),
      });
  }

  private summarised(call: Call): string | null {
    if (this.summaries.size === 0) return null;
    const opening = taskOf(call.links) + (call.replies[0]?.action.text ?? "");
    for (const [runId, { owner, excerpt }] of this.summaries.entries()) {
      if (owner === call.owner && excerpt && opening.includes(excerpt)) return runId;
    }
    return null;
  }

  private tipsOf({ replies, continues, owner }: Call): string[] {
    const newest = replies.at(-1);
    const exact = this.tips.get(newest?.key ?? continues ?? "");
    return [...(exact ?? this.tips.get((newest && markOf(owner, newest.action)) ?? "") ?? [])];
  }

  /** A run that stopped at the reply goes on. One that went on the same way is retrying. Else this is a fork. */
  private choose(
    call: Call,
    found: Sighting[],
    before: string,
    freeTip: string | undefined,
  ): Identity | null {
    const [source] = found;
    if (!source || call.kind !== "turn") return source ? continuing(source.runId) : null;
    const runs = found.map(({ runId, stepId, nextStepIds }) => {
      const thread = this.threadOf(runId);
      const here = [thread?.calling, thread?.successors.get(stepId)].filter((id) => id);
      return { runId, next: [...nextStepIds, ...here] };
    });
    const runId =
      runs.find(({ next }) => next.length === 0)?.runId ??
      (freeTip && !found.some((other) => other.runId === freeTip) ? freeTip : undefined) ??
      runs.find(({ runId, next }) => next.includes(stepIdOf(runId, before)))?.runId;
    if (runId) return continuing(runId);
    const forkedFrom = { runId: source.runId, stepId: source.stepId };
    return { runId: `run-${hashOf(source.runId, "fork", before)}`, forkedFrom };
  }

  private async runsOf(clues: Clue[]): Promise<Sighting[] | null> {
    if (clues.length === 0) return [];
    await this.trail.flush();
    const handles = clues.map(({ handle }) => handle);
    return (await this.core.tables.ask((sql) => findRunsOfReply(sql, handles)))?.value ?? null;
  }
}

export function continuing(runId: string): Identity {
  return { runId, forkedFrom: null };
}

/** Newest first. */
function cluesIn({ links, continues, owner, last }: Call): Clue[] {
  const clues = links.slice(-MAX_CLUES / 2).flatMap(({ key, action }, index, recent) => {
    const { before } = recent[index + 1] ?? last;
    return [action && markOf(owner, action), key].flatMap((handle) => (handle ? [{ handle, before }] : []));
  });
  if (continues) clues.unshift({ handle: continues, before: (links[0] ?? last).before });
  return clues.reverse();
}

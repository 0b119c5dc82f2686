import { randomUUID } from "node:crypto";
import type { ForkPoint } from "@onbook/schemas";
import { findRunsOfReply } from "@onbook/store";
import { hashOf, type Reply, taskOf } from "@onbook/transcripts";
import { LRUCache } from "lru-cache";
import type { Core } from "../core/core.ts";
import type { Call } from "./call.ts";
import { isUnique, markOf, stepIdOf } from "./history.ts";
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
    /** The step that a run has in flight at this gateway. */
    private readonly calling: (runId: string) => string | null,
  ) {
    this.tips = new LRUCache({
      maxSize: MAX_TIPS,
      sizeCalculation: () => 1,
      ttl: 600_000,
      ttlAutopurge: true,
    });
    this.summaries = new LRUCache({ max: MAX_SUMMARIES, ttl: 600_000 });
  }

  /** The runs that a call with no run header may belong to, best first. None if it opens a new run. */
  async candidates(call: Call): Promise<Identity[]> {
    const [newest, opening] = [call.replies.at(-1), call.replies[0]];
    const tipHandles = [newest?.key ?? call.continues, newest && markOf(call.owner, newest.action)];
    const tips = tipHandles.map((handle) => this.tips.get(handle ?? "")).find((runs) => runs?.size);
    const local = [...(tips ?? [])].map((runId) => ({ runId, forkedFrom: null }));
    const isCertain = newest ? isUnique(newest.action) : true;
    if (local.length === 1 && isCertain && !this.calling(local[0]?.runId ?? "")) return local;

    const found = await this.lookUp(call);
    if (found?.length) return found;
    if (local.length > 0) return local;
    const summarised = this.summarised(call);
    if (summarised) return [{ runId: summarised, forkedFrom: null }];
    // Without the tables, this is the id that the run took from its first reply.
    return !found && opening && isUnique(opening.action)
      ? [{ runId: `run-${opening.key}`, forkedFrom: null }]
      : [];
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

  /** A run that stopped at the reply goes on. One that went on the same way is retrying. Else this is a fork. */
  private async lookUp(call: Call): Promise<Identity[] | null> {
    const clues = cluesIn(call);
    const found = await this.runsOf(clues);
    const before = clues.find(({ handle }) => handle === found?.[0]?.handle)?.before;
    if (!found?.[0] || !before) return found && [];
    const own = ({ runId }: { runId: string }): Identity => ({ runId, forkedFrom: null });
    if (call.kind !== "turn") return found.map(own);

    const waiting = found.filter(({ nextStepIds }) => nextStepIds.length === 0);
    const retrying = found.filter(({ runId, nextStepIds }) => nextStepIds.includes(stepIdOf(runId, before)));
    const { runId, stepId } = found[0];
    const fork = { runId: `run-${hashOf(runId, "fork", before)}`, forkedFrom: { runId, stepId } };
    return [...waiting.map(own), ...retrying.map(own), fork];
  }

  private async runsOf(clues: Clue[]): Promise<Awaited<ReturnType<typeof findRunsOfReply>> | null> {
    if (clues.length === 0) return [];
    await this.trail.flush();
    const handles = clues.map(({ handle }) => handle);
    return (await this.core.tables.ask((sql) => findRunsOfReply(sql, handles)))?.value ?? null;
  }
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

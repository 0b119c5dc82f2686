import { readPosition, saveReportedStep } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { ActiveRun } from "../core/runs.ts";

/** A run's newest step, and what hooks have said since it began. */
export interface NewestStep {
  stepId: string;
  at: number;
  /** Whether the history has been replaced with a summary. */
  compacted: boolean;
  /** The `failureHash` of each tool call that has failed. */
  failedCalls: string[];
  /** The id of the action that a stop hook recorded for it. */
  actionId: string | null;
}

/** What the gateway knows of a run whose requests hold no history. */
export interface Position {
  labels: Record<string, string>;
  newest: NewestStep | null;
  /** Whether the run's model calls come by proxy, at any gateway. */
  isProxied: boolean;
}

/** Keeps each run's position in memory, and in the tables for other gateways and for the next start. */
export class Positions {
  readonly #core: Core;
  readonly #positions = new WeakMap<ActiveRun, Position>();

  constructor(core: Core) {
    this.#core = core;
  }

  of(run: ActiveRun): Position {
    const position = this.#positions.get(run) ?? { labels: {}, newest: null, isProxied: false };
    this.#positions.set(run, position);
    return position;
  }

  /** Catches up with the tables, and says whether the run already has `stepId`. */
  async refresh(run: ActiveRun, stepId: string | null = null): Promise<boolean> {
    const stored = (await this.#core.tables.ask((sql) => readPosition(sql, run, stepId)))?.value;
    const position = this.of(run);
    position.labels = { ...position.labels, ...run.labels, ...stored?.labels };
    const [mine, theirs] = [position.newest, stored?.newest];
    if (mine && mine.stepId === theirs?.stepId) {
      mine.at = Math.max(mine.at, theirs.at);
      mine.actionId ??= theirs.actionId;
      mine.compacted ||= theirs.compacted;
      mine.failedCalls = [...new Set([...mine.failedCalls, ...theirs.failedCalls])];
    } else if (theirs && theirs.at > (mine?.at ?? -1)) position.newest = theirs;
    const { context, settings } = this.#core;
    position.isProxied = run.isProxied || (stored?.proxiedAt ?? 0) > context.now() - settings.idleTime;
    // The proxy's rows are written in batches, so its newest step may not be in the tables yet.
    if (run.isProxied && !(position.newest && !run.steps.has(position.newest.stepId))) position.newest = null;
    position.newest ??= this.#newestInMemory(run);
    return stepId !== null && (Boolean(stored?.hasStep) || run.steps.has(stepId));
  }

  /** Makes `stepId` the newest step, and returns its time. Times only grow, because they order the steps. */
  advance(run: ActiveRun, stepId: string): number {
    const position = this.of(run);
    const at = Math.max(this.#core.context.now(), Math.ceil(position.newest?.at ?? 0) + 1);
    position.newest = { stepId, at, compacted: false, failedCalls: [], actionId: null };
    return at;
  }

  /** Resolves once any gateway will find the newest step. */
  async save(run: ActiveRun): Promise<void> {
    const { newest } = this.of(run);
    if (!newest || this.#core.forgotten.has(run.id)) return;
    await this.#core.tables.ask((sql) => saveReportedStep(sql, run, newest));
  }

  /** Changes what is known of the newest step, if there is one, and saves it. */
  async update(run: ActiveRun, change: (newest: NewestStep) => unknown): Promise<void> {
    await this.refresh(run);
    const { newest } = this.of(run);
    if (newest) change(newest);
    await this.save(run);
  }

  /** The caller's run, if there is one. It finds a run that the projection has yet to show. */
  async find(id: string, owner: string | null): Promise<ActiveRun | null> {
    const run = await this.#core.find(id, owner);
    if (run) return run;
    const place = await this.#core.locate(id, owner);
    const stored = await this.#core.tables.ask((sql) => readPosition(sql, place, null));
    return stored?.value?.isReported ? this.#core.open(id, owner) : null;
  }

  /** Without the tables, this gateway's own proxy or the verdicts may still tell of a step. */
  #newestInMemory(run: ActiveRun): NewestStep | null {
    const { judged } = this.#core.reminders.inbox.of(run.id, run.owner);
    const stepId = [...run.steps.keys()].at(-1) ?? judged.at(-1);
    return stepId ? { stepId, at: 0, compacted: false, failedCalls: [], actionId: null } : null;
  }
}

/** Stands for a failed tool call's id, which is the agent's text and so is not stored. */
export function failureHash({ id, owner }: ActiveRun, toolCallId: string): string {
  return hashOf(owner ?? "", id, `failed ${toolCallId}`);
}

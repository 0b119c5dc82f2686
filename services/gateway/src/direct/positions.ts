import { readPlace, saveReplies } from "@onbook/store";
import { hashOf } from "@onbook/transcripts";
import type { Core } from "../core/core.ts";
import type { Run } from "../core/runs.ts";

/** What the gateway knows of a run whose requests hold no history. */
export interface Position {
  labels: Record<string, string>;
  newest: { stepId: string; at: number } | null;
  /** Things to remember, by name, each with the step that was newest when it was noted. */
  marks: Map<string, string>;
}

const MAX_MARKS = 1000;
const OWNED = "owned";

/** Keeps each run's position in memory, and in the tables for other gateways and for the next start. */
export class Positions {
  private readonly held = new WeakMap<Run, Position>();

  constructor(private readonly core: Core) {}

  of(run: Run): Position {
    const position = this.held.get(run) ?? { labels: {}, newest: null, marks: new Map() };
    this.held.set(run, position);
    return position;
  }

  /** Catches up with the tables, looking for these marks too. Says whether the run already has `stepId`. */
  async refresh(run: Run, stepId: string | null = null, marks: readonly string[] = []): Promise<boolean> {
    const names = stepId === null ? marks : [...marks, `step ${stepId}`];
    const handles = names.map((name) => handleOf(run, name));
    const place = (await this.core.tables.ask((sql) => readPlace(sql, run.id, stepId, handles)))?.value;
    const position = this.of(run);
    position.labels = { ...position.labels, ...run.labels, ...place?.labels };
    if (place?.newest && place.newest.at > (position.newest?.at ?? -1)) position.newest = place.newest;
    position.newest ??= this.overheard(run);
    for (const name of names) {
      const markedAt = place?.handles?.[handleOf(run, name)];
      if (markedAt) keep(position, name, markedAt);
    }
    if (stepId === null) return false;
    return Boolean(place?.hasStep) || run.steps.has(stepId) || position.marks.has(`step ${stepId}`);
  }

  /** Makes `stepId` the newest step, and returns its time. Times only grow, because they order the steps. */
  advance(run: Run, stepId: string): number {
    const position = this.of(run);
    const at = Math.max(this.core.context.now(), Math.ceil(position.newest?.at ?? 0) + 1);
    position.newest = { stepId, at };
    return at;
  }

  /** Resolves once any gateway will find the newest step, and these marks on it. */
  async save(run: Run, marks: readonly string[] = []): Promise<void> {
    const position = this.of(run);
    if (!position.newest) return;
    const { stepId, at } = position.newest;
    for (const name of marks) keep(position, name, stepId);
    const row = { runId: run.id, stepId, at, previousStepId: null, depth: 0, blind: false };
    const rows = [OWNED, `step ${stepId}`, ...marks].map((name) => ({ ...row, handle: handleOf(run, name) }));
    await this.core.tables.ask((sql) => saveReplies(sql, rows));
  }

  /** The caller's run, if there is one. It finds a run that the projection has yet to show. */
  async find(id: string, owner: string | null): Promise<Run | null> {
    const run = await this.core.find(id, owner);
    if (run) return run;
    const place = await this.core.tables.ask((sql) =>
      readPlace(sql, id, null, [handleOf({ id, owner }, OWNED)]),
    );
    return place?.value?.handles ? this.core.open(id, owner) : null;
  }

  /** Without the tables, this gateway's own proxy or the verdicts may still tell of a step. */
  private overheard(run: Run): Position["newest"] {
    const { judged } = this.core.reminders.inbox.of(run.id, run.owner);
    const stepId = [...run.steps.keys()].at(-1) ?? judged.at(-1);
    return stepId ? { stepId, at: 0 } : null;
  }
}

function handleOf({ id, owner }: Pick<Run, "id" | "owner">, name: string): string {
  return hashOf(owner ?? "", id, name);
}

function keep({ marks }: Position, name: string, stepId: string): void {
  marks.set(name, stepId);
  const [oldest] = marks.keys();
  if (marks.size > MAX_MARKS && oldest) marks.delete(oldest);
}

import type { OnbookEvent } from "@onbook/schemas";
import type { HeldRun } from "@onbook/store";
import { BadFile, historyActionId, readRecorded } from "@onbook/transcripts";
import { type Outline, stepIdHash } from "./outline.ts";
import type { Placement } from "./placement.ts";
import type { Survey } from "./survey.ts";

/** All that the second reading of the files goes by. */
export interface Plan {
  placements: Map<Outline, Placement | null>;
  /** What the log held of each run when the import began. */
  held: Map<string, HeldRun>;
  labels: Record<string, string>;
  /** The id of each step that a run branches off at, by its `stepIdHash`. Null until its file is read again. */
  forkPoints: Map<number, string | null>;
}

/** Reads a file again, and gives its events under the ids and labels that they get in the log. Copied steps are left out. */
export async function* placedEvents(
  { source, outlines, cut }: Survey,
  plan: Plan,
): AsyncGenerator<{ event: OnbookEvent; outline: Outline; placement: Placement }> {
  const { placements, forkPoints } = plan;
  const copies = new Map<Outline, Set<number>>();
  for (const outline of outlines.values()) {
    const copied = placements.get(outline)?.copied;
    if (copied) copies.set(outline, new Set(outline.marks.slice(0, copied)));
  }
  if (![...outlines.values()].some((outline) => placements.get(outline))) return;
  try {
    for await (const { event, recording } of readRecorded(source.path, source)) {
      const outline = outlines.get(recording);
      const placement = outline && placements.get(outline);
      if (outline?.id !== event.runId)
        throw new ChangedFile([`${source.name}: it changed during the import.`], 0, "damaged");
      if (!placement) continue;
      const isCopied = (stepId: string | null): boolean =>
        stepId !== null && copies.get(outline)?.has(stepIdHash(stepId)) === true;
      if ("stepId" in event && isCopied(event.stepId)) continue;
      if (event.type === "StepObserved") {
        if (isCopied(event.previousStepId)) event.previousStepId = null;
        const mark = stepIdHash(event.stepId);
        if (forkPoints.has(mark)) forkPoints.set(mark, event.stepId);
      }
      yield { event: placed(event, placement, plan), outline, placement };
    }
  } catch (error) {
    if (!(cut && error instanceof BadFile) || error instanceof ChangedFile) throw error;
  }
}

class ChangedFile extends BadFile {}

function placed(event: OnbookEvent, { id, parent, forkedFrom: fork }: Placement, plan: Plan): OnbookEvent {
  if (event.type !== "RunStarted") return { ...event, runId: id };
  const stepId = plan.forkPoints.get(fork?.mark ?? -1) ?? event.forkedFrom?.stepId ?? null;
  return {
    ...event,
    runId: id,
    labels: { ...event.labels, ...plan.labels },
    parentRunId: parent,
    forkedFrom: fork && { runId: fork.runId, stepId },
  };
}

/** The events of a file that the log does not have. */
export async function* remainderOf(survey: Survey, plan: Plan): AsyncGenerator<OnbookEvent> {
  const sieves = new Map<Outline, (event: OnbookEvent) => boolean>();
  for await (const { event, outline, placement } of placedEvents(survey, plan)) {
    const isNew = sieves.get(outline) ?? sieve(outline, placement, plan.held.get(placement.id));
    if (event.type === "RunEnded" || event.type === "OutcomeReported") sieves.delete(outline);
    else sieves.set(outline, isNew);
    if (isNew(event)) yield event;
  }
}

function sieve(
  { marks }: Outline,
  { known, copied }: Placement,
  held: HeldRun | undefined,
): (event: OnbookEvent) => boolean {
  if (known === copied && !held) return () => true;
  const old = new Set(marks.slice(0, known));
  const grew = marks.length > known;
  const open = new Map(held?.open.map(({ stepId, actionIds }) => [stepIdHash(stepId), actionIds]));
  // The last step of an earlier recording in this same import may have lacked its action.
  if (known - copied > (held?.stepIds.length ?? 0)) open.set(marks[known - 1] as number, []);
  return (event) => {
    switch (event.type) {
      case "RunStarted":
        return !held?.started || Object.keys(event.labels).some((key) => !held.labelKeys.includes(key));
      case "StepObserved":
        return !old.has(stepIdHash(event.stepId));
      case "StepActed": {
        const mark = stepIdHash(event.stepId);
        if (old.has(mark) && event.actionId === historyActionId(event.stepId))
          return open.get(mark)?.length === 0;
        return !old.has(mark) || open.get(mark)?.includes(event.actionId) === false;
      }
      case "OutcomeReported":
        return event.reward !== held?.reward;
      default:
        return grew || !held?.ended;
    }
  };
}

import type { OnbookEvent } from "@onbook/schemas";
import type { HeldRun } from "@onbook/store";
import { BadFile, readRecorded } from "@onbook/transcripts";
import type { Placement } from "./plan.ts";
import { type Outline, type Survey, stepIdHash } from "./survey.ts";

/** All that the second reading of the files goes by. */
export interface Plan {
  placements: Map<Outline, Placement | null>;
  /** What the log held of each run when the import began. */
  held: Map<string, HeldRun>;
  labels: Record<string, string>;
}

/** Reads a file again, and gives its events under the ids and labels that they get in the log. */
export async function* placedEvents(
  { source, outlines, cut }: Survey,
  { placements, labels }: Plan,
): AsyncGenerator<{ event: OnbookEvent; outline: Outline; placement: Placement }> {
  if (outlines.size === 0) return;
  try {
    for await (const { event, recording } of readRecorded(source.path, source)) {
      const outline = outlines.get(recording);
      const placement = outline && placements.get(outline);
      if (outline?.id !== event.runId)
        throw new BadFile(`${source.name}: it changed during the import.`, 0, "damaged");
      if (placement) yield { event: placed(event, placement, labels), outline, placement };
    }
  } catch (error) {
    if (!(cut && error instanceof BadFile)) throw error;
  }
}

function placed(
  event: OnbookEvent,
  { id, parent, forkedFrom }: Placement,
  labels: Plan["labels"],
): OnbookEvent {
  if (event.type !== "RunStarted") return { ...event, runId: id };
  return {
    ...event,
    runId: id,
    labels: { ...event.labels, ...labels },
    parentRunId: parent,
    forkedFrom: event.forkedFrom && { ...event.forkedFrom, runId: forkedFrom ?? event.forkedFrom.runId },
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
  { known }: Placement,
  held: HeldRun | undefined,
): (event: OnbookEvent) => boolean {
  if (known === 0 && !held) return () => true;
  const old = new Set(marks.slice(0, known));
  const grew = marks.length > known;
  const open = new Map(held?.open.map(({ stepId, actionIds }) => [stepIdHash(stepId), actionIds]));
  // The last step of an earlier recording in this same import may have lacked its action.
  if (known > (held?.stepIds.length ?? 0)) open.set(marks[known - 1] as number, []);
  return (event) => {
    switch (event.type) {
      case "RunStarted":
        return !held?.started || Object.keys(event.labels).some((key) => !held.labelKeys.includes(key));
      case "StepObserved":
        return !old.has(stepIdHash(event.stepId));
      case "StepActed": {
        const mark = stepIdHash(event.stepId);
        return !old.has(mark) || open.get(mark)?.includes(event.actionId) === false;
      }
      case "OutcomeReported":
        return event.reward !== held?.reward;
      default:
        return grew || !held?.ended;
    }
  };
}

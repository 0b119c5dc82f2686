import type { ObservationPart } from "@onbook/schemas";
import type { Action } from "@onbook/transcripts";
import type { ActiveRun } from "../core/runs.ts";
import type { PlacedStep } from "../identify/step-order.ts";

// A tool that the provider runs has its result in the reply that made the call. In a run, a result always belongs to
// the step after its call, so that is where it is recorded.

/** Those of each run's newest reply, for clients that refer to a reply and do not send it back. */
const newest = new WeakMap<ActiveRun, { stepId: string; results: ObservationPart[] }>();

export function keepHostedResults(run: ActiveRun, stepId: string, { hostedResults }: Action): void {
  if (hostedResults) newest.set(run, { stepId, results: hostedResults });
  else newest.delete(run);
}

export function withHostedResults(run: ActiveRun, step: PlacedStep): PlacedStep {
  const kept = newest.get(run);
  const results = kept?.stepId === step.previousStepId ? kept.results : step.previousAction?.hostedResults;
  return results ? { ...step, observation: [...results, ...step.observation] } : step;
}

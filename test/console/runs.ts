import { failingRun, type StepsEvent } from "../support/events.ts";
import type { Stack } from "../support/stack.ts";

/** A run that an agent is still working on, in which `make` fails the same way from step 2 on. */
export function stuckRun(runId: string, steps: number, start: object = {}): StepsEvent[] {
  return failingRun(runId, steps, start).map((event) =>
    event.type === "StepObserved" ? { ...event, imported: false } : event,
  );
}

/** Publishes step by step, so that each step has a review of its own. */
export async function play(stack: Stack, events: StepsEvent[]): Promise<void> {
  for (let from = 0; from < events.length; ) {
    const step = events.findIndex((event, index) => index >= from && event.type === "StepObserved");
    const to = step === -1 ? events.length : step + 1;
    await stack.publish(events.slice(from, to));
    from = to;
  }
}

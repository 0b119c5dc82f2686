import { makeEvent, type TopicEvents } from "@onbook/schemas";

export type StepsEvent = TopicEvents["agent.steps"];

export function started(runId: string, more: object = {}): StepsEvent {
  return makeEvent("RunStarted", {
    runId,
    at: Date.now(),
    task: `The task of ${runId}.`,
    origin: "api",
    ...more,
  });
}

/** Step `n` of a run, which follows step `n - 1`. */
export function observed(runId: string, n: number, more: object = {}): StepsEvent {
  return makeEvent("StepObserved", {
    ...{ runId, at: Date.now(), stepId: `s${n}`, previousStepId: n > 1 ? `s${n - 1}` : null },
    observation: [{ speaker: n === 1 ? "user" : "tool", text: `observation ${n}` }],
    ...more,
  });
}

export function acted(runId: string, n: number, more: object = {}): StepsEvent {
  return makeEvent("StepActed", {
    runId,
    at: Date.now(),
    stepId: `s${n}`,
    actionId: `a${n}`,
    text: `action ${n}`,
    ...more,
  });
}

/** A recorded run in which `make` fails the same way at every step, so that `rules` speaks from step 3 on. */
export function failingRun(runId: string, steps: number, start: object = {}): StepsEvent[] {
  const events = [started(runId, { task: "Run make. You must not edit the Makefile.", ...start })];
  for (let n = 1; n <= steps; n++) {
    const text = "Exit code 2\nmake: *** No rule to make target 'all'.  Stop.";
    const failure = { observation: [{ speaker: "tool", text, toolCallId: `c${n - 1}`, failed: true }] };
    events.push(observed(runId, n, { imported: true, ...(n > 1 ? failure : {}) }));
    events.push(
      acted(runId, n, { toolCalls: [{ id: `c${n}`, name: "bash", arguments: '{"command":"make"}' }] }),
    );
  }
  return events;
}

import { makeEvent, type OnbookEvent, type TopicEvents } from "@onbook/schemas";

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

/** A refund that is proposed at a step, objected to, and given up in a redo. */
export function objectedTo(runId: string, n: number, stepId: string = `s${n}`): OnbookEvent[] {
  const ids = { runId, at: Date.now(), stepId, checkId: `proposal-${runId}-${n}` };
  const toolCalls = [{ id: "withheld", name: "issue_refund", arguments: '{"order":"A-17"}' }];
  const usage = { inputTokens: 100, outputTokens: 10, cacheReadTokens: 0, cacheWriteTokens: 0 };
  const objection = "Order A-17 was refunded already.";
  return [
    makeEvent("ActionProposed", { ...ids, toolCalls, heldUntil: ids.at + 1000 }),
    makeEvent("CheckCompleted", {
      ...{ ...ids, generation: "live", step: n, objection, costUsd: 0.25 },
      outcome: "objected",
      calls: [{ phase: "check", model: "scripted", usage }],
    }),
    makeEvent("ProposalResolved", {
      ...{ ...ids, reason: "objected", changed: true, heldMs: 40, usage, costUsd: 0.5 },
      resolution: "redone",
    }),
    makeEvent("ReminderDelivered", { ...ids, reviewId: ids.checkId, text: objection, objection: true }),
  ];
}

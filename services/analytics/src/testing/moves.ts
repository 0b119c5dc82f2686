import type { EventOf, TopicEvents } from "@onbook/client";

/** A tool call and its result. */
export interface Move {
  name: string;
  given: object;
  output: string;
  failed: boolean;
}

export const calls = (name: string, given: object, output: string, failed: boolean = false): Move => ({
  name,
  given,
  output,
  failed,
});
export const runs = (command: string, output: string = "ok"): Move => calls("bash", { command }, output);
export const fails = (command: string, error: string): Move => calls("bash", { command }, error, true);
export const edits = (text: string): Move => calls("edit_file", { text }, "saved");
export const times = (count: number, ...moves: Move[]): Move[] => Array(count).fill(moves).flat();

const START = Date.UTC(2026, 0, 1);

function observed(runId: string, step: number, move?: Move): EventOf<"StepObserved"> {
  const part = { text: move?.output ?? "Do the task.", failed: move?.failed ?? false, exitCode: null };
  return {
    ...{
      type: "StepObserved",
      runId,
      at: START + step * 1000,
      model: null,
      compaction: false,
      imported: false,
      policy: null,
    },
    stepId: `s${step}`,
    previousStepId: move ? `s${step - 1}` : null,
    observation: [{ ...part, speaker: move ? "tool" : "user", toolCallId: move ? "call" : null }],
  };
}

function acted(runId: string, step: number, { name, given }: Move): EventOf<"StepActed"> {
  return {
    ...{ type: "StepActed", runId, at: START + step * 1000 + 500, stepId: `s${step}`, actionId: `a${step}` },
    ...{ text: "", reasoning: null, model: null, replyId: null, usage: null, costUsd: null, latencyMs: null },
    ...{ stopReason: null, error: null },
    toolCalls: [{ id: "call", name, arguments: JSON.stringify(given) }],
  };
}

/** A run's steps. Step N makes move N, and step N + 1 observes its result. */
export function eventsOf(runId: string, ...moves: Move[]): TopicEvents["agent.steps"][] {
  return [
    observed(runId, 1),
    ...moves.flatMap((move, index) => [acted(runId, index + 1, move), observed(runId, index + 2, move)]),
  ];
}

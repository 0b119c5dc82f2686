import { makeEvent, type OnbookEvent } from "@onbook/schemas";
import { stepNameOf } from "../history.ts";
import type { Stage } from "./stage.ts";

/** A shell command, and its error if it fails. */
export interface Move {
  command: string;
  error?: string;
}

/** Imports a run through the console, with the first step's observation and one for each move's result. */
export async function importRun(
  { operator, history }: Stage,
  runId: string,
  team: string | null,
  moves: (Move | null)[],
): Promise<boolean> {
  const at = Date.now();
  const marks = [null, ...moves].map((_, index) => stepNameOf({ agent: runId, step: index + 1 }));
  const steps = marks.flatMap((stepId, index): OnbookEvent[] => {
    const [before, move] = [moves[index - 1], moves[index]];
    const result = before && {
      ...{ speaker: "tool" as const, toolCallId: "call" },
      ...{ text: before.error ?? "ok", failed: before.error !== undefined },
    };
    const observation = [...(result ? [result] : []), { text: stepId }];
    const previousStepId = marks[index - 1] ?? null;
    const toolCalls = [{ id: "call", name: "bash", arguments: JSON.stringify({ command: move?.command }) }];
    return [
      makeEvent("StepObserved", { runId, at, stepId, previousStepId, observation, imported: true }),
      ...(move
        ? [makeEvent("StepActed", { runId, at, stepId, actionId: `${stepId} action`, toolCalls })]
        : []),
    ];
  });
  const events = [
    makeEvent("RunStarted", { runId, at, task: `Carry on with ${marks[0]}`, origin: "import" }),
    ...steps,
    makeEvent("RunEnded", { runId, at, reason: "finished" }),
  ];
  history.teams[runId] = team;
  if (!(await operator.persist(async () => (await operator.ask(team, "POST", "/events", { events })).body)))
    return false;
  history.imported.push(...marks);
  return true;
}

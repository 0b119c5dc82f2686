import { makeEvent } from "@onbook/schemas";
import { acted, observed, type StepsEvent, started } from "../support/events.ts";

const call = (runId: string, n: number, command: string) =>
  acted(runId, n, { toolCalls: [{ id: `c${n}`, name: "bash", arguments: JSON.stringify({ command }) }] });
const result = (runId: string, n: number, text: string, failed: boolean) =>
  observed(runId, n, { observation: [{ speaker: "tool", text, toolCallId: `c${n - 1}`, failed }] });

/** The start of a run in which a program is not there. */
export function missingProgram(runId: string, program: string, start: object = {}): StepsEvent[] {
  return [
    started(runId, { ...start, labels: { agent: "releaser" } }),
    observed(runId, 1),
    call(runId, 1, `${program} ${runId}.tar`),
    result(runId, 2, `Exit code 127\nbash: ${program}: command not found`, true),
  ];
}

/** The rest of that run, in which `cksum` does the work. */
export function remedied(runId: string, reward: number): StepsEvent[] {
  return [
    call(runId, 2, `cksum ${runId}.tar`),
    result(runId, 3, `3015617425 6 ${runId}.tar`, false),
    makeEvent("OutcomeReported", { runId, at: Date.now(), reward }),
    makeEvent("RunEnded", { runId, at: Date.now(), reason: "finished" }),
  ];
}

/** Three tasks that teach a lesson about the program. The last of them fails. */
export function teachingRuns(prefix: string, program: string): StepsEvent[] {
  return [1, 2, 3].flatMap((n) => [
    ...missingProgram(`${prefix}-${n}`, program),
    ...remedied(`${prefix}-${n}`, n < 3 ? 1 : 0),
  ]);
}

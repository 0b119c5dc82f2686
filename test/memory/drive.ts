import { readRuns } from "@onbook/transcripts";
import type { Recorded } from "../../packages/memory/src/testing/drive.ts";

export * from "../../packages/memory/src/testing/drive.ts";
export * from "../../packages/memory/src/testing/given.ts";

export async function runsIn(file: string): Promise<Recorded[]> {
  const found = new Map<string, Recorded>();
  for await (const event of readRuns(file)) {
    const steps = found.get(event.runId)?.steps ?? [];
    if (event.type === "RunStarted" && !found.has(event.runId)) {
      const { runId: id, task, policy, labels } = event;
      found.set(id, { run: { id, task, policy, labels }, steps });
    } else if (event.type === "StepObserved") {
      const { observation, compaction } = event;
      steps.push({ number: steps.length + 1, observation, compaction, action: null });
    } else if (event.type === "StepActed") {
      const { text, reasoning, toolCalls } = event;
      Object.assign(steps.at(-1) ?? {}, { action: { text, reasoning, toolCalls } });
    }
  }
  return [...found.values()];
}

import type { LessonEvidence } from "@onbook/schemas";

const MOST_STEPS = 50;
/** So that the many runs of one task cannot push out every other task. */
const MOST_STEPS_OF_A_TASK = 4;

/** The newest of the steps, oldest first, each once. Their order and repeats make no difference. */
export function boundedEvidence(steps: readonly LessonEvidence[]): LessonEvidence[] {
  const keyed = steps.map((step) => ({ key: `${step.runId}\n${step.stepId ?? ""}`, step }));
  keyed.sort((a, b) => b.step.at - a.step.at || (a.key < b.key ? 1 : -1));
  const kept = new Map<string, LessonEvidence>();
  const counts = new Map<string, number>();
  for (const { key, step } of keyed) {
    const count = counts.get(step.taskHash) ?? 0;
    if (kept.has(key) || count === MOST_STEPS_OF_A_TASK || kept.size === MOST_STEPS) continue;
    kept.set(key, step);
    counts.set(step.taskHash, count + 1);
  }
  return [...kept.values()].reverse();
}

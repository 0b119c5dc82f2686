import type { HeldRun } from "@onbook/store";
import type { ConsoleClient } from "../console-client.ts";
import { leaveOutCopies } from "./copies.ts";
import { type Outline, stepIdHash } from "./outline.ts";
import { type DigestedStep, type LookUp, place } from "./placement.ts";
import type { Plan } from "./remainder.ts";
import { warn } from "./report.ts";

/** Decides where each recording goes. Without a client, the log is taken to be empty. */
export async function planImport(
  outlines: Outline[],
  client: Pick<ConsoleClient, "post"> | null,
  labels: Plan["labels"],
): Promise<Plan> {
  const held = new Map<string, HeldRun>();
  const placements = await place(outlines, async (runs, stepIds) => {
    if (!client) return { runs: [], forgotten: [], digests: [] };
    const answer = await client.post<Awaited<ReturnType<LookUp>>>("/api/import/held", { runs, stepIds });
    for (const run of answer.runs) held.set(run.id, run);
    return answer;
  });

  const stepsInLog = new Map<number, string>();
  const findOrigins = async (runs: string[], firstReplyIds: string[]): Promise<DigestedStep[][]> => {
    if (!client) return [];
    const { families } = await client.post<{ families: DigestedStep[][] }>("/api/import/origins", {
      runs,
      firstReplyIds,
    });
    for (const { stepId } of families.flat()) stepsInLog.set(stepIdHash(stepId), stepId);
    return families;
  };
  await leaveOutCopies(placements, (runId) => held.has(runId), findOrigins);

  const forkPoints: Plan["forkPoints"] = new Map();
  for (const [outline, placement] of placements) {
    const { runId, mark = null } = placement?.forkedFrom ?? {};
    if (placement && placement.copied > 0 && placement.copied === outline.marks.length) {
      warn(`left out ${outline.id}, since ${runId} has all its steps.`);
      placements.delete(outline);
    } else if (mark !== null) forkPoints.set(mark, stepsInLog.get(mark) ?? null);
  }
  return { placements, held, labels, forkPoints };
}

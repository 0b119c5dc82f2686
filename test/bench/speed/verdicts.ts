import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "@onbook/log";
import type { OnbookEvent, Verdict } from "@onbook/schemas";
import { batcher } from "@onbook/service";
import type { MadeRun } from "./steps.ts";

const PATIENCE_MS = 180_000;

export type Judge = (run: MadeRun, steps?: number) => Promise<Verdict>;

/** Stands in for a gateway. The function returned publishes a run's next steps, and waits for the last one's verdict. */
export async function judgeOn(log: Log, gatherMs: number = 0): Promise<Judge> {
  const publish = batcher<OnbookEvent[], void>(
    (batches) => log.publish(batches.flat()),
    async () => gatherMs > 0 && sleep(gatherMs),
  );
  const waiting = new Map<string, (verdict: Verdict) => void>();
  await log.consume({
    topics: ["agent.reminders"],
    from: "latest",
    onBatch({ records }) {
      for (const { event } of records) for (const id of event.stepIds) waiting.get(id)?.(event.verdict);
    },
  });
  return (run, steps = 1) =>
    new Promise((resolve, reject) => {
      const events: OnbookEvent[] = Array.from({ length: steps }, () => run.step()).flat();
      const stepId = run.stepId as string;
      const timer = setTimeout(() => reject(new Error(`${run.runId} got no verdict.`)), PATIENCE_MS);
      waiting.set(stepId, (verdict) => {
        clearTimeout(timer);
        waiting.delete(stepId);
        resolve(verdict);
      });
      publish(events).catch(reject);
    });
}

import { setTimeout as sleep } from "node:timers/promises";

/** Whether the condition came true in time. */
export async function until(
  limitMs: number,
  condition: () => boolean | Promise<boolean>,
  pauseMs: number = 100,
): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; !(await condition()); await sleep(pauseMs)) {
    if (Date.now() > deadline) return false;
  }
  return true;
}

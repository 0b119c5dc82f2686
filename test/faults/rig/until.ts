import { setTimeout as sleep } from "node:timers/promises";

/** For the trial's own requests to servers that it has just struck. */
export const PATIENT_RETRIES = { retries: 60, minTimeout: 100, maxTimeout: 1000 };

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

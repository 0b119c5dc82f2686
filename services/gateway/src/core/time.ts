import { setTimeout as sleep } from "node:timers/promises";

/** The promise's value, or undefined once `deadline` milliseconds have passed. */
export async function within<T>(deadline: number, promise: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), deadline);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** Sleeps, and wakes early at the signal. */
export async function pause(length: number, signal: AbortSignal): Promise<void> {
  await sleep(length, undefined, { signal }).catch(() => {});
}

/** Runs `work` after each `interval` until the signal. Runs never overlap. */
export async function repeat(interval: number, signal: AbortSignal, work: () => unknown): Promise<void> {
  for (await pause(interval, signal); !signal.aborted; await pause(interval, signal)) await work();
}

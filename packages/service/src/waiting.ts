import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { Service } from "./context.ts";
import { messageOf } from "./error.ts";

/** Waits, or less if the signal is aborted first. It never rejects. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => {});
}

/** A controller that is also aborted with its parent. Unlike `AbortSignal.any` on Node 20, it leaks no memory. */
export function childController(parent?: AbortSignal): AbortController {
  const child = new AbortController();
  setMaxListeners(0, child.signal);
  if (parent?.aborted) child.abort();
  parent?.addEventListener("abort", () => child.abort(), { signal: child.signal });
  return child;
}

/**
 * The result of `work`, if it comes in time. Otherwise this resolves to `whenLate`, or rejects if none is given.
 * The work is not cancelled.
 */
export function within<T, Late = never>(
  ms: number,
  work: Promise<T>,
  whenLate?: () => Late,
): Promise<T | Late> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void =>
      whenLate ? resolve(whenLate()) : reject(new Error(`no answer within ${ms / 1000} s`));
    const timer = setTimeout(giveUp, ms);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** Does `work` again and again, with a pause before each time. Stopping waits for the one in progress. */
export function repeat(
  pauseMs: number,
  work: () => Promise<void>,
  onError: (error: unknown) => void,
): Service {
  const stopped = new AbortController();
  const { signal } = stopped;
  const loop = (async (): Promise<void> => {
    for (await sleep(pauseMs, signal); !signal.aborted; await sleep(pauseMs, signal))
      await work().catch(onError);
  })();
  return {
    stop() {
      stopped.abort();
      return loop;
    },
  };
}

/**
 * Waits out an outage: repeats `attempt` until it returns, with pauses that grow from 50 ms to 2 s. It resolves to
 * undefined once `until` is aborted, and never rejects. For a limited number of tries, use p-retry.
 * An attempt's signal is aborted when it ends. A long attempt calls `progressed` to make the next pause short again.
 */
export async function keepTrying<T>(
  logger: { warn(message: string): void },
  warning: string,
  until: AbortSignal,
  attempt: (signal: AbortSignal, progressed: () => void) => Promise<T>,
): Promise<T | undefined> {
  let failures = 0;
  while (!until.aborted) {
    const current = childController(until);
    try {
      return await attempt(current.signal, () => {
        failures = 0;
      });
    } catch (error) {
      // A long outage is reported about twice a minute.
      if (!until.aborted && failures % 15 === 0) logger.warn(`${warning}; trying again: ${messageOf(error)}`);
    } finally {
      current.abort();
    }
    await sleep(Math.min(2000, 25 * 2 ** ++failures), until);
  }
}

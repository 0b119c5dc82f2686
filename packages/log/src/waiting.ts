import { setTimeout } from "node:timers/promises";

/** Waits, unless the signal is aborted first. It never rejects. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}

/** The pause after so many failures in a row: 50 ms at first, and never more than 2 s. */
export function backOff(failures: number): number {
  return Math.min(2000, 25 * 2 ** failures);
}

/** Wakes the loops that wait for something to change. They check for themselves what did. */
export class Bell {
  private readonly waiters = new Set<() => void>();

  ring(): void {
    for (const wake of this.waiters) wake();
  }

  /** Resolves at the next ring, or when the signal is aborted. */
  next(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve();
      const wake = (): void => {
        this.waiters.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.waiters.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
}

/** The result of the work, or a rejection once the time is up. The caller must then end the work. */
export async function within<R>(ms: number, work: Promise<R>): Promise<R> {
  const settled = new AbortController();
  const late = async (): Promise<never> => {
    await setTimeout(ms, undefined, { signal: settled.signal });
    throw new Error(`no answer within ${ms / 1000} s`);
  };
  try {
    return await Promise.race([work, late()]);
  } finally {
    settled.abort(null);
  }
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Bell().next(signal);
}

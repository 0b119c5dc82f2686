import { type Logger, messageOf } from "@onbook/service";

/** Collects what must be closed, and closes it in reverse, whether `work` ends or throws. */
export async function withTeardown<T>(logger: Logger, work: (defer: Defer) => Promise<T>): Promise<T> {
  const steps: (() => unknown)[] = [];
  try {
    return await work((step) => steps.push(step));
  } finally {
    for (const step of steps.reverse()) {
      try {
        await step();
      } catch (error) {
        logger.warn(`While stopping: ${messageOf(error)}`);
      }
    }
  }
}

export type Defer = (step: () => unknown) => void;

/** Aborted at the first SIGINT or SIGTERM. A later one ends the process at once. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  let firstAt = Number.POSITIVE_INFINITY;
  const onSignal = (): void => {
    // npx and pnpm pass on the terminal's signal, so one Ctrl-C can arrive several times.
    if (performance.now() - firstAt > 1000) process.exit(130);
    firstAt = Math.min(firstAt, performance.now());
    stop.abort();
  };
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return stop.signal;
}

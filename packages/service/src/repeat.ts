import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "./context.ts";

/** Does `work` again and again, with a pause before each time. Stopping waits for the one in hand. */
export function repeat(
  pauseMs: number,
  work: () => Promise<void>,
  onError: (error: unknown) => void,
): Service {
  const stopped = new AbortController();
  const loop = (async (): Promise<void> => {
    while (await sleep(pauseMs, true, { signal: stopped.signal }).catch(() => false))
      await work().catch(onError);
  })();
  return {
    stop() {
      stopped.abort();
      return loop;
    },
  };
}

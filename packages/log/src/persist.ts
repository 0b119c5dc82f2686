import { type Logger, messageOf } from "@onbook/service";
import { childOf } from "./subscriptions.ts";
import { backOff, sleep } from "./waiting.ts";

/** `signal` ends with the attempt. `progressed` says that it has worked, so that the next pause is short again. */
type Attempt = (signal: AbortSignal, progressed: () => void) => Promise<unknown>;

/** Repeats an attempt until one returns or `until` is aborted. It never rejects. */
export async function persist(
  logger: Logger,
  trouble: string,
  until: AbortSignal,
  attempt: Attempt,
): Promise<void> {
  let failures = 0;
  while (!until.aborted) {
    const current = childOf(until);
    try {
      await attempt(current.signal, () => {
        failures = 0;
      });
      return;
    } catch (error) {
      // A long outage is reported about twice a minute.
      if (!until.aborted && failures % 15 === 0) logger.warn(`${trouble}; trying again: ${messageOf(error)}`);
    } finally {
      current.abort();
    }
    await sleep(backOff(++failures), until);
  }
}

import { setMaxListeners } from "node:events";
import type { Subscription } from "./log.ts";

/** Reads until the signal is aborted, and calls `begun` once reading has begun. */
type Reading = (signal: AbortSignal, begun: () => void) => Promise<void>;

/** A controller that is also aborted with its parent. Unlike `AbortSignal.any` on Node 20, it leaves nothing behind. */
export function childOf(parent?: AbortSignal): AbortController {
  const child = new AbortController();
  setMaxListeners(0, child.signal);
  if (parent?.aborted) child.abort();
  parent?.addEventListener("abort", () => child.abort(), { signal: child.signal });
  return child;
}

/** The subscriptions of one log, which end when it closes. */
export class Subscriptions {
  private readonly closed = childOf();
  private readonly running = new Set<Promise<void>>();

  checkOpen(): void {
    if (this.closed.signal.aborted) throw new Error("The log is closed.");
  }

  async start(read: Reading): Promise<Subscription> {
    this.checkOpen();
    const stopped = childOf(this.closed.signal);
    return new Promise((resolve, reject) => {
      const stop = async (): Promise<void> => {
        stopped.abort();
        await done;
      };
      const done: Promise<void> = read(stopped.signal, () => resolve({ stop }))
        .then(() => resolve({ stop }), reject)
        .finally(() => this.running.delete(done));
      this.running.add(done);
    });
  }

  async close(): Promise<void> {
    this.closed.abort();
    await Promise.all(this.running);
  }
}

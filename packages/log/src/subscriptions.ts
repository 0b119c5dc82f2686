import { childController } from "@onbook/service";
import type { Subscription } from "./log.ts";

/** Reads until the signal is aborted, and calls `begun` once reading has begun. */
type Reading = (signal: AbortSignal, begun: () => void) => Promise<void>;

/** The subscriptions of one log, which end when it closes. */
export class Subscriptions {
  readonly #closed = childController();
  readonly #running = new Set<Promise<void>>();

  checkOpen(): void {
    if (this.#closed.signal.aborted) throw new Error("The log is closed.");
  }

  async start(read: Reading): Promise<Subscription> {
    this.checkOpen();
    const stopped = childController(this.#closed.signal);
    return new Promise((resolve, reject) => {
      const stop = async (): Promise<void> => {
        stopped.abort();
        await done;
      };
      const done: Promise<void> = read(stopped.signal, () => resolve({ stop }))
        .then(() => resolve({ stop }), reject)
        .finally(() => this.#running.delete(done));
      this.#running.add(done);
    });
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.all(this.#running);
  }
}

import { childOf } from "../subscriptions.ts";
import { within } from "../waiting.ts";
import { DEADLINE_MS } from "./client.ts";

/** A client that is opened when it is needed, and replaced after it fails. */
export class Link<C> {
  private current: { client: Promise<C>; life: AbortController } | undefined;

  constructor(
    private readonly open: (signal: AbortSignal) => Promise<C>,
    private readonly closed: AbortSignal,
    private readonly isHarmless: (error: unknown) => boolean = () => false,
  ) {}

  async use<R>(work: (client: C) => Promise<R>): Promise<R> {
    if (this.closed.aborted) throw new Error("The log is closed.");
    if (!this.current) {
      const life = childOf(this.closed);
      this.current = { life, client: this.open(life.signal) };
    }
    const used = this.current;
    try {
      return await within(DEADLINE_MS, used.client.then(work));
    } catch (error) {
      if (this.current === used && !this.isHarmless(error)) {
        this.current = undefined;
        used.life.abort();
      }
      throw error;
    }
  }
}

import { childController, within } from "@onbook/service";
import { DEADLINE_MS } from "./client.ts";

/** A client that is opened when it is needed, and replaced after it fails. */
export class Reconnecting<C> {
  #current: { client: Promise<C>; closing: AbortController } | undefined;
  readonly #open: (signal: AbortSignal) => Promise<C>;
  readonly #closed: AbortSignal;
  readonly #isHarmless: (error: unknown) => boolean;

  constructor(
    open: (signal: AbortSignal) => Promise<C>,
    closed: AbortSignal,
    isHarmless: (error: unknown) => boolean = () => false,
  ) {
    this.#open = open;
    this.#closed = closed;
    this.#isHarmless = isHarmless;
  }

  async use<R>(work: (client: C) => Promise<R>): Promise<R> {
    if (this.#closed.aborted) throw new Error("The log is closed.");
    if (!this.#current) {
      const closing = childController(this.#closed);
      this.#current = { closing, client: this.#open(closing.signal) };
    }
    const used = this.#current;
    try {
      return await within(DEADLINE_MS, used.client.then(work));
    } catch (error) {
      if (this.#current === used && !this.#isHarmless(error)) {
        this.#current = undefined;
        used.closing.abort();
      }
      throw error;
    }
  }
}

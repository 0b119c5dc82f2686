/** Requests that one caller may start in each round of the event loop. */
export const STARTS_PER_ROUND = 2;
export const MAX_WAITING_REQUESTS = 10_000;
/** So that a steady flow of connections cannot keep requests waiting for ever. */
const MOST_ROUNDS_FOR_ACCEPTING = 64;

/**
 * Lets callers take turns at starting requests. Node handles sockets in the order that they became ready, so a caller
 * with 500 connections would otherwise put 500 requests before another's one, at each stage of that call.
 */
export class Turns {
  /** The requests that each caller has started in this round, and those that wait for a later one. */
  readonly #callers = new Map<string, { started: number; waiting: (() => void)[] }>();
  #hasAccepted = false;
  #roundsForAccepting = 0;

  /**
   * Node accepts one connection in a round. While connections keep coming no waiting request starts, so that rounds
   * are short, and another caller's new connection does not wait behind a flood's for 500 long ones.
   */
  noteConnection(): void {
    this.#hasAccepted = true;
  }

  /** Null if the request may start at once, and "full" if too many of the caller's are waiting. */
  take(caller: string): Promise<void> | null | "full" {
    if (this.#callers.size === 0) setImmediate(() => this.#nextRound());
    const state = this.#callers.get(caller) ?? { started: 0, waiting: [] };
    this.#callers.set(caller, state);
    if (state.waiting.length >= MAX_WAITING_REQUESTS) return "full";
    if (state.started >= STARTS_PER_ROUND) return new Promise((resolve) => state.waiting.push(resolve));
    state.started++;
    return null;
  }

  #nextRound(): void {
    const isAccepting = this.#hasAccepted && ++this.#roundsForAccepting <= MOST_ROUNDS_FOR_ACCEPTING;
    this.#hasAccepted = false;
    if (isAccepting) return void setImmediate(() => this.#nextRound());
    this.#roundsForAccepting = 0;
    for (const [caller, state] of this.#callers) {
      const starting = state.waiting.splice(0, STARTS_PER_ROUND);
      state.started = starting.length;
      if (starting.length === 0) this.#callers.delete(caller);
      for (const start of starting) start();
    }
    if (this.#callers.size > 0) setImmediate(() => this.#nextRound());
  }
}

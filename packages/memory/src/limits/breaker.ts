import type { Reason } from "../reasons.ts";

const FAILURES_TO_OPEN = 5;
const PAUSE_MS = 30_000;

/** Stops calling a provider that keeps failing, and lets one review through after each pause to try it. */
export class Breaker {
  #failures = 0;
  #pausedUntil = 0;
  #lastError = "";

  /** Why no call is made now, or null. */
  refusal(now: number): Reason | null {
    if (this.#failures < FAILURES_TO_OPEN || now >= this.#pausedUntil) return null;
    const reason = `the circuit breaker is open after ${this.#failures} failed calls in a row, the last: ${this.#lastError}`;
    return { reason, reasonCode: "breaker-open" };
  }

  /** A review is going ahead. If it is the trial, the others keep waiting. */
  admit(now: number): void {
    this.#pausedUntil = now + PAUSE_MS;
  }

  succeeded(): void {
    this.#failures = 0;
  }

  failed(error: string, now: number): void {
    this.#failures += 1;
    this.#lastError = error;
    this.#pausedUntil = now + PAUSE_MS;
  }
}

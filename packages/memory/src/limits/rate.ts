const MINUTE_MS = 60_000;
/** The share of the limit that the backlog leaves to live runs. */
const LIVE_SHARE = 0.25;

/** A bucket of one minute's tokens that refills evenly, as providers' own limits do. */
export class RateLimit {
  readonly #perMinute: number;
  #left: number;
  #at = Number.NEGATIVE_INFINITY;

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
    this.#left = perMinute;
  }

  /** How many milliseconds until `tokens` may be sent. A prompt larger than the bucket goes when it is full. */
  delay(tokens: number, backlog: boolean, now: number): number {
    const perMs = this.#perMinute / MINUTE_MS;
    this.#left = Math.min(this.#perMinute, this.#left + Math.max(0, now - this.#at) * perMs);
    this.#at = now;
    const needed = Math.min(this.#perMinute, tokens + (backlog ? this.#perMinute * LIVE_SHARE : 0));
    return Math.max(0, Math.ceil((needed - this.#left) / perMs));
  }

  take(tokens: number): void {
    this.#left -= tokens;
  }
}

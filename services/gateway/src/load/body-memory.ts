import { HttpError } from "../http-error.ts";
import { MB, type Settings } from "../settings.ts";

/** One caller may hold this many times what it leaves free: alone, three quarters of the whole. */
const HELD_PER_FREE = 3;
/** A reply is counted only past this size, so that a full gateway still reads ordinary ones. */
export const UNCOUNTED_REPLY_BYTES = MB;
export const MAX_ROOM_WAIT_MS = 30_000;

/** What one request holds of the memory for bodies: its own, its decompressed form, and a large reply. */
export interface BodyLease {
  /** Callers are told apart by their address, their Onbook token and their provider key. */
  readonly caller: string;
  /** Takes the bytes, if there is room for them now. */
  take(bytes: number): boolean;
  /** Takes the bytes when there is room. Rejects with a 503 after a time, or if the lease is released first. */
  waitFor(bytes: number): Promise<void>;
  /** Returns bytes that were taken, and keeps the rest. */
  giveBack(bytes: number): void;
  release(): void;
}

export function noRoom(): HttpError {
  return new HttpError(
    503,
    "This Onbook gateway has no memory left for this caller's requests (--max-in-flight-mb). Try again.",
  );
}

/** Bounds the bytes of all bodies in flight, and keeps any one caller from taking them all. */
export class BodyMemory {
  used = 0;
  readonly #total: number;
  readonly #held = new Map<string, number>();
  /** Each tries to take its bytes, the oldest first. */
  readonly #waiting = new Set<() => void>();
  #retry: NodeJS.Immediate | null = null;

  constructor({ maxInFlightMb, maxBodyMb }: Pick<Settings, "maxInFlightMb" | "maxBodyMb">) {
    // The largest body must fit a caller's share, both compressed and expanded.
    this.#total = Math.max(maxInFlightMb, 3 * maxBodyMb) * MB;
  }

  lease(caller: string): BodyLease {
    let taken = 0;
    let isReleased = false;
    let giveUp: (() => void) | undefined;
    const take = (bytes: number): boolean => {
      if (isReleased || !this.#take(caller, bytes)) return false;
      taken += bytes;
      return true;
    };
    const waitFor = (bytes: number): Promise<void> =>
      new Promise((resolve, reject) => {
        const end = (settle: () => void): void => {
          clearTimeout(timer);
          this.#waiting.delete(attempt);
          giveUp = undefined;
          settle();
        };
        const attempt = (): void => void (take(bytes) && end(resolve));
        giveUp = () => end(() => reject(noRoom()));
        const timer = setTimeout(giveUp, MAX_ROOM_WAIT_MS);
        this.#waiting.add(attempt);
        attempt();
      });
    const giveBack = (bytes: number): void => {
      const returned = Math.min(bytes, taken);
      taken -= returned;
      this.#giveBack(caller, returned);
    };
    const release = (): void => {
      isReleased = true;
      giveUp?.();
      giveBack(taken);
    };
    return { caller, take, waitFor, giveBack, release };
  }

  #take(caller: string, bytes: number): boolean {
    const held = (this.#held.get(caller) ?? 0) + bytes;
    if (held > HELD_PER_FREE * (this.#total - this.used - bytes)) return false;
    if (held > 0) this.#held.set(caller, held);
    this.used += bytes;
    return true;
  }

  #giveBack(caller: string, bytes: number): void {
    if (bytes === 0) return;
    const held = (this.#held.get(caller) ?? 0) - bytes;
    if (held > 0) this.#held.set(caller, held);
    else this.#held.delete(caller);
    this.used -= bytes;
    if (this.#waiting.size === 0) return;
    this.#retry ??= setImmediate(() => {
      this.#retry = null;
      for (const attempt of this.#waiting) attempt();
    });
  }
}

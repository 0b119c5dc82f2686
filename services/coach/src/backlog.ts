import type { Reason } from "@onbook/memory";
import { type BacklogWait, type BankId, readBacklog } from "@onbook/store";
import type { CoachContext } from "./context.ts";
import { keyOf } from "./state.ts";

/** However many runs wait, only this many are tried at each look, until one of them gets on. */
const RETRIES_A_LOOK = 2;
const FIRST_PAUSE_MS = 1000;

interface Wait extends BankId, Reason {
  team: string | null;
  pauseMs: number;
  until: number;
}

/** A call that times out may be billed, and a refusal by a budget or the breaker makes no call at all. */
function longestPauseMs({ reasonCode }: Reason): number {
  if (reasonCode === "timeout") return 900_000;
  return /^(?:run-|daily-|breaker-)/.test(reasonCode) ? 5000 : 30_000;
}

/** Chooses which imports and replays of a partition are worked on. Those that must wait make room for the others. */
export class Backlog {
  readonly #context: CoachContext;
  readonly #partition: number;
  readonly #active = new Set<string>();
  /** The one that has waited longest since its last try is first. */
  readonly #waits = new Map<string, Wait>();
  /** Where the last look at the tables stopped. */
  #cursor: BankId | undefined;

  constructor(context: CoachContext, partition: number) {
    this.#context = context;
    this.#partition = partition;
  }

  get waits(): BacklogWait[] {
    return [...this.#waits.values()].map(({ generation, reason, reasonCode, team }) => ({
      team,
      generation,
      reason,
      reasonCode,
      runs: 1,
    }));
  }

  /** The runs to start now. Each counts as active until it leaves. */
  async next(): Promise<BankId[]> {
    const room = this.#context.slots.backlogShare;
    if (this.#active.size >= room) return [];
    const page = await readBacklog(this.#context.database, this.#partition, 2 * room, this.#cursor);
    const isDue = (wait: Wait): boolean => wait.until <= performance.now() && !this.#active.has(keyOf(wait));
    const fresh = page.filter((id) => !this.#active.has(keyOf(id)) && !this.#waits.has(keyOf(id)));
    const retries = [...this.#waits.values()].filter(isDue).slice(0, RETRIES_A_LOOK);
    const chosen = [...fresh, ...retries].slice(0, room - this.#active.size);
    // The tables are read on past runs that wait, and from the start again at their end.
    if (chosen.length >= fresh.length) this.#cursor = page.length < 2 * room ? undefined : page.at(-1);
    for (const id of chosen) this.#active.add(keyOf(id));
    return chosen;
  }

  postpone({ runId, generation }: BankId, { reason, reasonCode }: Reason, team: string | null): void {
    const key = keyOf({ runId, generation });
    if (this.#waits.size === 0) this.#context.logger.warn(`Imports or replays are waiting: ${reason}`);
    const doubled = 2 * (this.#waits.get(key)?.pauseMs ?? 0) || FIRST_PAUSE_MS;
    const pauseMs = Math.min(doubled, longestPauseMs({ reason, reasonCode }));
    this.#waits.delete(key);
    this.#waits.set(key, {
      runId,
      generation,
      reason,
      reasonCode,
      team,
      pauseMs,
      until: performance.now() + pauseMs,
    });
    this.#active.delete(key);
  }

  /** A run has had a verdict or a check. If it was waiting, the cause may be gone for its whole generation. */
  progressed(id: BankId): void {
    const ended = this.#waits.get(keyOf(id));
    if (!ended) return;
    for (const [key, wait] of this.#waits)
      if (wait.generation === id.generation && wait.team === ended.team) this.#waits.delete(key);
  }

  /** A run has nothing more to do. True if that makes room for another. */
  leave(id: BankId): boolean {
    if (!this.#active.delete(keyOf(id))) return false;
    this.#waits.delete(keyOf(id));
    return true;
  }
}

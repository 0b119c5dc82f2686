import type { Batch, Lease } from "@onbook/log";
import { LIVE } from "@onbook/schemas";
import { messageOf, repeat } from "@onbook/service";
import { type BankId, readBacklog } from "@onbook/store";
import { LRUCache } from "lru-cache";
import type { Desk } from "./desk.ts";
import { Outbox } from "./outbox.ts";
import { type Bench, Session } from "./session.ts";
import { Source } from "./source.ts";

/** Quiet runs kept in memory for one partition, however recently they were active. */
const MOST_RESTING = 5000;
/** Reading pauses when this many runs beyond the slots are waiting, or this many records. */
const MOST_WAITING = 1000;
const MOST_HOLDS = 50_000;
const TICK_MS = 100;
/** Even with no sign of a backlog, one is looked for this often, and the offset is committed. */
const QUIET_TICKS = 10;

const keyOf = ({ runId, generation }: BankId): string => `${generation}\n${runId}`;

/** The runs of one leased partition: each busy one has a session at work, so none waits for another. */
export class Partition {
  readonly #bench: Bench;
  readonly #busy = new Map<string, { session: Session; done: Promise<void> }>();
  readonly #resting: LRUCache<string, Session>;
  readonly #inBacklog = new Set<string>();
  #paused = false;
  #ticks = 0;
  /** The backlog is looked for at every tick until this one. */
  #eagerUntil = QUIET_TICKS;

  constructor(desk: Desk, lease: Lease) {
    const [source, outbox] = [new Source(desk, lease), new Outbox(lease)];
    this.#bench = { desk, lease, source, outbox };
    this.#resting = new LRUCache({
      max: MOST_RESTING,
      ttl: Math.max(1, desk.settings.unloadAfter),
      dispose: (_session, _key, reason) => reason !== "delete" && source.unloaded(outbox.settled()),
    });
    const ticker = repeat(
      TICK_MS,
      () => this.#tick(),
      (error) => lease.signal.aborted || desk.logger.warn(`Cannot look for a backlog: ${messageOf(error)}`),
    );
    lease.signal.addEventListener("abort", () => void ticker.stop());
  }

  get loaded(): number {
    return this.#busy.size + this.#resting.size;
  }

  receive({ records, next }: Batch<"agent.steps">): void {
    const { outbox } = this.#bench;
    for (const { offset, event } of records) {
      const id = { runId: event.runId, generation: LIVE };
      if (event.type === "ReplayRequested" || (event.type === "StepObserved" && event.imported)) {
        this.#eagerUntil = this.#ticks + QUIET_TICKS;
      } else if (["StepObserved", "EntryAddRequested", "EntryDeleteRequested"].includes(event.type)) {
        this.#wake(id).notify(outbox.hold(offset));
      } else if (event.type === "RunEnded" || event.type === "RunForgotten") {
        if (this.#busy.has(keyOf(id)) || this.#resting.has(keyOf(id)))
          this.#wake(id).notify(outbox.hold(offset));
      }
    }
    outbox.advance(next);
    this.#regulate();
  }

  /** Resolves once the reviews in flight have landed. Call it after the coach has begun to stop. */
  async finish(): Promise<void> {
    await Promise.all([...this.#busy.values()].map(({ done }) => done));
    await this.#bench.outbox.write([]);
  }

  #wake(id: BankId): Session {
    const key = keyOf(id);
    const busy = this.#busy.get(key);
    if (busy) return busy.session;
    const session = this.#resting.get(key) ?? new Session(id, this.#bench);
    this.#resting.delete(key);
    // It starts after this turn, so that it sees all of the batch that woke it.
    this.#busy.set(key, { session, done: Promise.resolve().then(() => this.#work(key, session)) });
    return session;
  }

  async #work(key: string, session: Session): Promise<void> {
    const { desk, lease, source, outbox } = this.#bench;
    try {
      do await session.drain();
      while (session.hasUnread);
    } catch (error) {
      // Its records stay held, so the next owner reads them again. Anything else is a bug, and must not pass unseen.
      if (lease.signal.aborted || desk.stopping.aborted) return;
      throw error;
    }
    this.#busy.delete(key);
    if (this.#inBacklog.delete(key)) this.#eagerUntil = this.#ticks + QUIET_TICKS;
    if (session.expectsMore) this.#resting.set(key, session);
    else source.unloaded(outbox.settled());
    this.#regulate();
  }

  #regulate(): void {
    const { desk, lease, outbox } = this.#bench;
    const load = Math.max(this.#busy.size / (desk.slots.limit + MOST_WAITING), outbox.holds / MOST_HOLDS);
    if (this.#paused ? load > 0.9 : load < 1) return;
    this.#paused = !this.#paused;
    if (this.#paused) lease.pause();
    else lease.resume();
  }

  async #tick(): Promise<void> {
    const { desk, lease, source, outbox } = this.#bench;
    if (desk.stopping.aborted) return;
    const quiet = ++this.#ticks % QUIET_TICKS === 0;
    if (quiet) {
      this.#resting.purgeStale();
      this.#regulate();
      void outbox.write([]);
    }
    const room = desk.slots.backlogShare;
    if ((!quiet && this.#ticks > this.#eagerUntil) || this.#inBacklog.size >= room) return;
    for (const id of await source.persistently(() => readBacklog(desk.database, lease.partition, 2 * room))) {
      if (this.#inBacklog.size >= room || this.#busy.has(keyOf(id))) continue;
      this.#inBacklog.add(keyOf(id));
      this.#wake(id);
    }
  }
}

import type { Log } from "@onbook/log";
import type { OnbookEvent } from "@onbook/schemas";
import { type Service, within } from "@onbook/service";
import { readOffsets, type Sql } from "@onbook/store";
import type { Core } from "./core.ts";
import { SavedCopy } from "./saved-copy.ts";
import { tailSteps } from "./tail-steps.ts";

/** How old the saved offsets may grow. Older ones only mean more of the log to read in an outage. */
const SAVE_MS = 60_000;

/** One kind of operators' orders, such as stops. */
export interface ReplicaSource<Rows, Order extends OnbookEvent> {
  /** What the orders are called in warnings, and the name of the saved copy. */
  name: string;
  pollMs: number;
  /** The rows before any have been read. */
  empty: Rows;
  /** The rows as the tables have them now. It returns `held` itself if nothing has changed. */
  read(sql: Sql, held: Rows): Promise<Rows>;
  /** Called at the start and after each change. `later` are the orders that the rows do not show yet, oldest first. */
  onChange(rows: Rows, later: Order[]): void;
  /** Whether a copy is kept in the data folder, from which a gateway starts. */
  isSaved: boolean;
  fallback?: LogFallback<Order>;
}

/** For orders on `agent.steps`, which is read while the tables are out of reach. */
interface LogFallback<Order extends OnbookEvent> {
  log: Promise<Log>;
  isOrder(event: OnbookEvent): event is Order;
  /** Set if all the orders have this key, so that one partition holds them. */
  key?: string | undefined;
}

interface State<Rows, Order> {
  rows: Rows;
  /** The rows show every order on `agent.steps` before these offsets. */
  offsets: number[];
  later: { partition: number; offset: number; order: Order }[];
}

/**
 * What a gateway must know through any outage. It is polled from the tables. While those are out of reach, the log is
 * read from where they had got to. A gateway starts from the copy that it last saved.
 */
export class Replica<Rows, Order extends OnbookEvent = never> {
  /** Resolves once the tables or the log have answered. */
  readonly known: Promise<void>;
  /** What the first calls wait for: `known`, or the deadlines of both. */
  readonly firstLook: Promise<void>;
  readonly #core: Core;
  readonly #source: ReplicaSource<Rows, Order>;
  readonly #copy: SavedCopy | null;
  #state: State<Rows, Order>;
  #savedAt = 0;
  #markKnown = (): void => {};
  #following: Service | null = null;

  constructor(core: Core, source: ReplicaSource<Rows, Order>) {
    this.#core = core;
    this.#source = source;
    this.#copy = source.isSaved ? new SavedCopy(core.settings, source.name) : null;
    const empty = { rows: source.empty, offsets: [], later: [] };
    this.#state = { ...empty, ...(this.#copy?.read() as object | undefined) };
    try {
      this.#announce();
    } catch {
      // The copy has another shape.
      this.#state = empty;
      this.#announce();
    }
    this.known = new Promise((resolve) => {
      this.#markKnown = resolve;
    });
    const patience = this.poll().then(() => within(core.settings.ledgerDeadline, this.known, () => {}));
    this.firstLook = Promise.race([this.known, patience]);
    core.every(source.pollMs, () => this.poll());
  }

  /** Says whether the tables answered. */
  async poll(): Promise<boolean> {
    const { read, fallback } = this.#source;
    const held = this.#state.rows;
    const answer = await this.#core.tables.probe(async (sql) => {
      const offsets = fallback ? ((await readOffsets(sql))["agent.steps"] ?? []) : [];
      return { offsets, rows: await read(sql, held) };
    });
    if (this.#core.draining.aborted) return answer !== null;
    if (!answer) {
      if (fallback) this.#following ??= this.#follow(fallback);
      return false;
    }
    const { offsets, rows } = answer.value;
    const later = this.#state.later.filter(({ partition, offset }) => offset >= (offsets[partition] ?? 0));
    this.#update({ rows: rows === held ? this.#state.rows : rows, offsets, later });
    this.#markKnown();
    this.#stopFollowing().catch(() => {});
    return true;
  }

  /** Takes rows that are known to be current from somewhere other than the tables. */
  adopt(rows: Rows): void {
    this.#update({ ...this.#state, rows });
    this.#markKnown();
  }

  async stop(): Promise<void> {
    await Promise.all([this.#stopFollowing(), this.#copy?.written]);
  }

  #update(state: State<Rows, Order>): void {
    const hasChanged = state.rows !== this.#state.rows || state.later.length !== this.#state.later.length;
    const hasMoved = `${state.offsets}` !== `${this.#state.offsets}`;
    const now = this.#core.context.now();
    this.#state = state;
    if (hasChanged) this.#announce();
    if (!hasChanged && !(hasMoved && now > this.#savedAt + SAVE_MS)) return;
    this.#savedAt = now;
    this.#copy?.write(state);
  }

  #announce(): void {
    const { rows, later } = this.#state;
    this.#source.onChange(
      rows,
      later.map(({ order }) => order),
    );
  }

  #follow({ log, isOrder, key }: LogFallback<Order>): Service {
    const { settings, context } = this.#core;
    return tailSteps(log, {
      key,
      from: this.#state.offsets,
      warning: `Cannot read the ${this.#source.name} from the log`,
      logger: context.logger,
      stopDeadline: settings.ledgerDeadline,
      onCaughtUp: () => this.#markKnown(),
      onBatch: ({ partition, records }) => {
        const { later } = this.#state;
        const newest = later.findLast((known) => known.partition === partition)?.offset ?? -1;
        const added = records.flatMap(({ event, offset }) =>
          offset > newest && isOrder(event) ? { partition, offset, order: event } : [],
        );
        if (added.length > 0) this.#update({ ...this.#state, later: [...later, ...added] });
      },
    });
  }

  async #stopFollowing(): Promise<void> {
    const following = this.#following;
    this.#following = null;
    await following?.stop();
  }
}

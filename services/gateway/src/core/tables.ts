import { batcher, type Context, messageOf, within } from "@onbook/service";
import type { Sql } from "@onbook/store";
import type { Metrics } from "../metrics.ts";

type LookUp<T> = (sql: Sql, keys: string[]) => Promise<T>;

/** The database as a call may use it: within a deadline, and not at all while it is known to be out of reach. */
export class Tables {
  #reachable = true;
  #sql: Sql | undefined;
  #stopped = false;
  #diagnosis: Promise<void> | null = null;
  readonly #batchers = new Map<LookUp<unknown>, (key: string) => Promise<unknown>>();
  readonly #database: Promise<Sql>;
  readonly #deadline: number;
  readonly #metrics: Metrics;
  readonly #context: Context;

  constructor(database: Promise<Sql>, deadline: number, metrics: Metrics, context: Context) {
    this.#database = database;
    this.#deadline = deadline;
    this.#metrics = metrics;
    this.#context = context;
    database.then(
      (opened) => {
        this.#sql = opened;
        this.#reachable = true;
      },
      () => {},
    );
  }

  /** The result, or null if there is none in time. */
  async ask<T>(work: (sql: Sql) => Promise<T>): Promise<{ value: T } | null> {
    return this.#reachable ? this.probe(work) : null;
  }

  /**
   * Like `ask`, for a look-up that takes many keys. Those that are asked for at about the same time share one query
   * and its result, so that a crowd of new runs does not queue at the database.
   */
  async askTogether<T>(lookUp: LookUp<T>, key: string): Promise<{ value: T } | null> {
    if (!this.#reachable) return null;
    const batched =
      this.#batchers.get(lookUp) ?? batcher((keys: string[]) => this.ask((sql) => lookUp(sql, keys)));
    this.#batchers.set(lookUp, batched);
    return within(this.#deadline, batched(key), () => null) as Promise<{ value: T } | null>;
  }

  /** Like `ask`, but tries even during an outage, and so finds its end. No call waits for this. */
  async probe<T>(work: (sql: Sql) => Promise<T>): Promise<{ value: T } | null> {
    try {
      const result = await within(this.#deadline, this.#run(work));
      if (!this.#reachable) this.#context.logger.info("The gateway reaches the database again.");
      this.#reachable = true;
      return result;
    } catch (error) {
      this.#metrics.ledgerFailures.inc();
      // Until the database has opened, whoever opens it says what is wrong, if anything is.
      if (!this.#sql) this.#reachable = false;
      else if (this.#reachable) this.#diagnosis ??= this.#diagnose(this.#sql, messageOf(error));
      return null;
    }
  }

  /** The database may now be closed under work that is still waiting, which is no outage. */
  stop(): void {
    this.#stopped = true;
  }

  /** One query that fails or is slow costs only its own call. It is an outage if the simplest query fails too. */
  async #diagnose(sql: Sql, cause: string): Promise<void> {
    this.#reachable = await within(this.#deadline, sql.query("select 1")).then(Boolean, () => false);
    const warning = this.#reachable
      ? `A database query of the gateway failed (${cause}). Other calls are not affected.`
      : `The gateway cannot use the database (${cause}). New reminders are held back.`;
    if (!this.#stopped) this.#context.logger.warn(warning);
    this.#diagnosis = null;
  }

  /** Work that outwaits the deadline for the database to open is not run late, and does not pile up. */
  async #run<T>(work: (sql: Sql) => Promise<T>): Promise<{ value: T }> {
    return { value: await work(this.#sql ?? (await within(this.#deadline, this.#database))) };
  }
}

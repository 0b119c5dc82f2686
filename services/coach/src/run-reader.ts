import { setImmediate as nextTurn } from "node:timers/promises";
import { type CoachedRun, type Database, type RunRequest, readCoachedRuns } from "@onbook/store";
import PQueue from "p-queue";

/** Enough to share the cost of a transaction, and few enough that a long run holds up little. */
const RUNS_A_QUERY = 8;
const QUERIES_AT_ONCE = 3;

interface Batch {
  requests: RunRequest[];
  results: Promise<CoachedRun[]>;
}

/** Reads one partition's runs a few to a query. The rest wait here, where no timeout for a connection is running. */
export class RunReader {
  readonly #database: Database;
  readonly #partition: number;
  readonly #queue = new PQueue({ concurrency: QUERIES_AT_ONCE });
  /** The batch that has not begun and may have room. */
  #open: Batch | undefined;

  constructor(database: Database, partition: number) {
    this.#database = database;
    this.#partition = partition;
  }

  /** A run whose read has failed asks `alone`, so that one that cannot be read does not keep failing the others. */
  async read(request: RunRequest, alone: boolean): Promise<CoachedRun> {
    const batch = alone ? this.#enqueue() : this.#withRoom();
    const index = batch.requests.push(request) - 1;
    return (await batch.results)[index] as CoachedRun;
  }

  #withRoom(): Batch {
    if (!this.#open || this.#open.requests.length >= RUNS_A_QUERY) this.#open = this.#enqueue();
    return this.#open;
  }

  #enqueue(): Batch {
    const requests: RunRequest[] = [];
    const results = this.#queue.add(async () => {
      await nextTurn();
      if (this.#open?.requests === requests) this.#open = undefined;
      return readCoachedRuns(this.#database, this.#partition, requests);
    });
    return { requests, results };
  }
}

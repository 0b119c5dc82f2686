import { createDispatcher } from "@onbook/service/outgoing";
import type { Dispatcher } from "undici";

/** undici scans a whole pool for each request, and a coach has thousands in flight, so it gets many small pools. */
const POOL_REQUESTS = 64;
/** Far more than a model writes, or than the embeddings of a full bank take. */
const MAX_ANSWER_BYTES = 16 * 2 ** 20;
const pools: { agent: Dispatcher; busy: number }[] = [];

/** Lends the first pool with room, so that a light load keeps reusing the same connections. */
export async function withPool<T>(work: (dispatcher: Dispatcher) => Promise<T>): Promise<T> {
  let pool = pools.find(({ busy }) => busy < POOL_REQUESTS);
  if (!pool) {
    // A call's signal carries its deadline, which for a model on a CPU may be past undici's own five minutes.
    pool = {
      agent: createDispatcher({ headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MAX_ANSWER_BYTES }),
      busy: 0,
    };
    pools.push(pool);
  }
  pool.busy++;
  try {
    return await work(pool.agent);
  } finally {
    pool.busy--;
  }
}

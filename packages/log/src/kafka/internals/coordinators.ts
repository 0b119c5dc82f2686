import type { Broker, Cluster } from "kafkajs";
import pRetry from "p-retry";
import { afterLastTransaction, codeOf } from "../client.ts";

/** A group, or with `coordinatorType` a transactional id. */
interface CoordinatorKey {
  groupId: string;
  coordinatorType?: number;
}

/** What a broker answers while a coordinator moves or starts, as it does on a new cluster's first group. */
const NOT_READY = ["NOT_COORDINATOR_FOR_GROUP", "GROUP_COORDINATOR_NOT_AVAILABLE", "GROUP_LOAD_IN_PROGRESS"];
/** About 7 s in all, which leaves a request time before its deadline. */
const RETRY = { retries: 20, minTimeout: 5, maxTimeout: 500 };

/** The requests that kafkajs's producer sends to a coordinator. */
const PRODUCER_REQUESTS = [
  "initProducerId",
  "addOffsetsToTxn",
  "txnOffsetCommit",
  "addPartitionsToTxn",
  "endTxn",
] as const;
/** Either of these may be the first of a transaction. */
const OPENING_REQUESTS: readonly string[] = ["addOffsetsToTxn", "addPartitionsToTxn"];
type ProducerRequests = Record<(typeof PRODUCER_REQUESTS)[number], (request: object) => Promise<unknown>>;

/** Remembers which broker coordinates what. kafkajs asks before every request, which is four of a transaction's nine round trips. */
export class Coordinators {
  readonly #nodeIds = new Map<string, string>();
  readonly #cluster: Cluster;
  readonly #closed: AbortSignal;

  constructor(cluster: Cluster, closed: AbortSignal) {
    this.#cluster = cluster;
    this.#closed = closed;
  }

  /** Sends the request to the coordinator, and follows it if it has moved. */
  ask<R>(key: CoordinatorKey, request: (coordinator: Broker) => Promise<R>): Promise<R> {
    const name = `${key.coordinatorType ?? 0} ${key.groupId}`;
    return pRetry(async () => request(await this.#find(name, key)), {
      ...RETRY,
      onFailedAttempt: () => void this.#nodeIds.delete(name),
      shouldRetry: ({ error }) => isNotReady(error) && !this.#closed.aborted,
    });
  }

  async #find(name: string, key: CoordinatorKey): Promise<Broker> {
    const nodeId = this.#nodeIds.get(name);
    // A broker that cannot be reached has handed on what it coordinated, or soon will.
    const known = nodeId && (await this.#cluster.findBroker({ nodeId }).catch(() => undefined));
    if (known) return known;
    const found = await this.#cluster.findGroupCoordinator(key);
    this.#nodeIds.set(name, `${(found as Broker & { nodeId: number }).nodeId}`);
    return found;
  }
}

/**
 * A view of a producer's cluster that sends its requests to coordinators through `Coordinators`. A broker answers each
 * connection in order, so offsets go through `forOffsets`, where they do not hold up the transaction's records.
 */
export function withKnownCoordinators(cluster: Cluster, forOffsets: Cluster, closed: AbortSignal): Cluster {
  const [ofTransactions, ofGroups] = [
    new Coordinators(cluster, closed),
    new Coordinators(forOffsets, closed),
  ];
  const sender = (key: CoordinatorKey, name: keyof ProducerRequests) => (request: object) => {
    const coordinators = name === "txnOffsetCommit" ? ofGroups : ofTransactions;
    const ask = (): Promise<unknown> =>
      coordinators.ask(key, (broker) => (broker as Broker & ProducerRequests)[name](request));
    // kafkajs would wait for the last transaction's markers too, but more slowly.
    return OPENING_REQUESTS.includes(name) ? afterLastTransaction(ask, closed) : ask();
  };
  const findGroupCoordinator = async (key: CoordinatorKey): Promise<ProducerRequests> =>
    Object.fromEntries(PRODUCER_REQUESTS.map((name) => [name, sender(key, name)])) as ProducerRequests;
  return Object.assign(Object.create(cluster), { findGroupCoordinator });
}

function isNotReady(error: Error): boolean {
  return NOT_READY.includes(codeOf(error)) || error.name === "KafkaJSGroupCoordinatorNotFound";
}

import type { Topic } from "@onbook/schemas";
import type { Broker, Cluster } from "kafkajs";
import { afterLastTransaction, DEADLINE_MS } from "../client.ts";
import type { Brokers } from "./brokers.ts";

const WRITTEN: readonly Topic[] = ["memory.mutations", "memory.reviews", "agent.reminders"];
const [READ_UNCOMMITTED, READ_COMMITTED] = [0, 1];
const LATEST = -1;
const TRANSACTION_COORDINATOR = 1;
const DESCRIBE_TRANSACTIONS = 65;

/** Whether a transaction in each of the coordinator's states was committed. The other states do not tell. */
const OUTCOMES: Record<string, boolean> = {
  PrepareCommit: true,
  CompleteCommit: true,
  PrepareAbort: false,
  CompleteAbort: false,
};

/** What kafkajs's broker has and its types leave out. */
interface RawBroker extends Broker {
  versions: Record<number, unknown>;
  connectionPool: { send(exchange: object): Promise<string> };
  listOffsets(request: object): Promise<{ responses: { partitions: { offset: string }[] }[] }>;
  initProducerId(request: object): Promise<{ producerId: string; producerEpoch: number }>;
  addPartitionsToTxn(request: object): Promise<unknown>;
  endTxn(request: object): Promise<unknown>;
}

/**
 * A broker that is killed while it ends a transaction can come back, find the partitions without a leader, take them
 * for deleted and never write their markers. Readers of committed records then stop at that transaction. This writes
 * the markers that the coordinator had decided on, and nothing if it does not know.
 *
 * The coordinator remembers only an id's last transaction, and forgets it when the id is claimed. So this must come
 * before the claim, and no transaction may follow one that hangs: see `fence`.
 */
export async function endHanging(
  brokers: Brokers,
  transactionalId: string,
  partition: number,
  signal: AbortSignal,
): Promise<void> {
  const open = await topicsWithOpenTransaction(brokers, partition);
  if (open.length === 0) return;
  await brokers.control.use(async ({ cluster }) => {
    const key = { groupId: transactionalId, coordinatorType: TRANSACTION_COORDINATOR };
    const coordinator = (await cluster.findGroupCoordinator(key)) as RawBroker;
    const state = await stateOf(coordinator, transactionalId);
    // Claiming the id aborts this one in the usual way.
    if (state === "Ongoing") return;
    const transactionResult = OUTCOMES[state];
    if (transactionResult === undefined) {
      brokers.logger.warn(
        `A transaction is open in partition ${partition} of ${open.join(" and ")}. If reviews do not resume, look for it with kafka-transactions.sh find-hanging, and see docs/faults.md.`,
      );
      return;
    }

    // Markers that were only late do no harm when they come twice.
    const claim = { transactionalId, transactionTimeout: DEADLINE_MS };
    const producer = {
      transactionalId,
      ...(await afterLastTransaction(() => coordinator.initProducerId(claim), signal)),
    };
    const topics = open.map((topic) => ({ topic, partitions: [partition] }));
    await coordinator.addPartitionsToTxn({ ...producer, topics });
    await coordinator.endTxn({ ...producer, transactionResult });
  });
}

/** Of the topics that a lease writes, the names of those with an open transaction in this partition. */
export function topicsWithOpenTransaction(brokers: Brokers, partition: number): Promise<string[]> {
  return brokers.control.use(async ({ cluster }) => {
    const names = WRITTEN.map((topic) => brokers.named(topic));
    const blocked = await Promise.all(names.map((name) => isBlocked(cluster, name, partition)));
    return names.filter((_, index) => blocked[index]);
  });
}

/** Whether a reader of committed records stops short of the partition's end. */
async function isBlocked(cluster: Cluster, topic: string, partition: number): Promise<boolean> {
  const [nodeId = ""] = Object.keys(cluster.findLeaderForPartitions(topic, [partition]));
  const leader = (await cluster.findBroker({ nodeId })) as RawBroker;
  const end = async (isolationLevel: number): Promise<number> => {
    const topics = [{ topic, partitions: [{ partition, timestamp: LATEST }] }];
    return Number((await leader.listOffsets({ isolationLevel, topics })).responses[0]?.partitions[0]?.offset);
  };
  return (await end(READ_UNCOMMITTED)) > (await end(READ_COMMITTED));
}

/** DescribeTransactions v0 (KIP-664), which kafkajs lacks. Empty if the broker or the id is unknown to it. */
async function stateOf(coordinator: RawBroker, transactionalId: string): Promise<string> {
  if (!coordinator.versions[DESCRIBE_TRANSACTIONS]) return "";
  const id = Buffer.from(transactionalId);
  // A length is one more than it is, in seven bits a byte.
  const size = id.length + 1;
  const name = Buffer.concat([Buffer.from(size < 128 ? [size] : [size | 0x80, size >> 7]), id]);
  // No tags in the header, an array of one name, and no tags in the body.
  const body = Buffer.concat([Buffer.from([0, 2]), name, Buffer.from([0])]);
  return coordinator.connectionPool.send({
    request: {
      apiKey: DESCRIBE_TRANSACTIONS,
      apiVersion: 0,
      apiName: "DescribeTransactions",
      encode: () => ({ buf: body, buffer: body }),
    },
    response: { decode: (bytes: Buffer) => bytes, parse: (bytes: Buffer) => stateIn(bytes, name) },
  });
}

const TRANSACTIONAL_ID_NOT_FOUND = 105;

/** After the header's tags, the throttle time and the array's length come an error code, the id and its state. */
function stateIn(answer: Buffer, name: Buffer): string {
  const code = answer.readInt16BE(6);
  if (code === TRANSACTIONAL_ID_NOT_FOUND) return "";
  if (code !== 0) throw new Error(`Kafka answered DescribeTransactions with error ${code}`);
  const at = 8 + name.length;
  return answer.toString("utf8", at + 1, at + answer.readUInt8(at));
}

import type { Topic } from "@onbook/schemas";
import { within } from "@onbook/service";
import type { Transact } from "../lease.ts";
import { DEADLINE_MS } from "./client.ts";
import type { Brokers } from "./internals/brokers.ts";
import { withKnownCoordinators } from "./internals/coordinators.ts";
import type { KafkaAssignment } from "./internals/group.ts";
import { endHanging, topicsWithOpenTransaction } from "./internals/hanging.ts";
import { requestsOf, send } from "./send.ts";

/**
 * Takes over the partition's transactional id. The broker fences whoever had it, rightful owner or not, so ownership
 * is confirmed before, to spare a successor, and again after, in case one came in between.
 */
export async function fence(
  brokers: Brokers,
  { groupId, topic, partition, confirm }: KafkaAssignment<"agent.steps">,
  released: AbortSignal,
): Promise<Transact> {
  await confirm();
  const transactionalId = `${groupId}-${partition}`;
  await endHanging(brokers, transactionalId, partition, released);
  const forOffsets = await brokers.connect(released, [topic]);
  let disconnected = false;
  const producer = await brokers.client.producer(released, transactionalId, {
    adaptCluster: (cluster) => withKnownCoordinators(cluster, forOffsets, released),
    onDisconnect() {
      disconnected = true;
    },
  });
  // The first transaction claims the id. Being empty, it ends without a request.
  await (await producer.transaction()).abort();
  await confirm();

  const transact: Transact = async (records, resumeAt) => {
    // A lost connection may mean a broker that died with our last markers unwritten. A further transaction would make
    // the coordinator forget how that one ended, so the lease fails instead, and the next one writes the markers.
    if (disconnected) {
      disconnected = false;
      const [open] = await topicsWithOpenTransaction(brokers, partition);
      if (open) throw new Error(`a transaction is still open in ${open}`);
    }
    const transaction = await producer.transaction();
    const sendOffset = async (): Promise<void> => {
      if (resumeAt === undefined) return;
      const topics = [{ topic: brokers.named(topic), partitions: [{ partition, offset: `${resumeAt}` }] }];
      await transaction.sendOffsets({ consumerGroupId: groupId, topics });
    };
    const ends: Partial<Record<Topic, number>> = {};
    const sendRecords = async (): Promise<void> => {
      for (const request of requestsOf(records))
        Object.assign(ends, await send(brokers, transaction, request));
    };
    await Promise.all([sendOffset(), sendRecords()]);
    await transaction.commit();
    return ends;
  };
  return (records, resumeAt) => within(DEADLINE_MS, transact(records, resumeAt));
}

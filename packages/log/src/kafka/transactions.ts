import type { Topic } from "@onbook/schemas";
import { sleep, within } from "@onbook/service";
import type { Transaction } from "kafkajs";
import type { Transact } from "../lease.ts";
import type { Brokers } from "./brokers.ts";
import { codeOf, DEADLINE_MS } from "./client.ts";
import type { KafkaShare } from "./group.ts";
import { endHanging } from "./hanging.ts";
import { requestsOf, send } from "./send.ts";

/**
 * Takes over the partition's transactional id. The broker fences whoever had it, rightful owner or not, so ownership
 * is confirmed before, to spare a successor, and again after, in case one came in between.
 */
export async function fence(
  brokers: Brokers,
  share: KafkaShare<"agent.steps">,
  partition: number,
  released: AbortSignal,
): Promise<Transact> {
  await share.confirm();
  const transactionalId = `${share.groupId}-${partition}`;
  await endHanging(brokers, transactionalId, partition, released);
  const producer = await brokers.client.producer(released, transactionalId);
  // The first transaction claims the id. Being empty, it ends without a request.
  await (await producer.transaction()).abort();
  await share.confirm();

  const sendOffset = async (transaction: Transaction, offset: number): Promise<void> => {
    const topics = [
      { topic: brokers.named("agent.steps"), partitions: [{ partition, offset: `${offset}` }] },
    ];
    for (let pause = 1; ; pause = Math.min(50, pause * 1.5)) {
      try {
        return await transaction.sendOffsets({ consumerGroupId: share.groupId, topics });
      } catch (error) {
        if (codeOf(error) !== "CONCURRENT_TRANSACTIONS") throw error;
        await sleep(pause, released);
      }
    }
  };

  const transact: Transact = async (records, resumeAt) => {
    const transaction = await producer.transaction();
    // The offset goes first, so that the wait for the last transaction's markers is ours and not kafkajs's.
    if (resumeAt !== undefined) await sendOffset(transaction, resumeAt);
    const ends: Partial<Record<Topic, number>> = {};
    for (const request of requestsOf(records)) Object.assign(ends, await send(brokers, transaction, request));
    await transaction.commit();
    return ends;
  };
  return (records, resumeAt) => within(DEADLINE_MS, transact(records, resumeAt));
}

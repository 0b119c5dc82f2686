import { LESSONS_TOPIC } from "@onbook/schemas";
import { childController } from "@onbook/service";
import type { KafkaClient } from "./client.ts";
import { type KafkaLogOptions, prefixed } from "./settings.ts";
import { isDenial, type TopicState } from "./topics.ts";

/**
 * Why this principal cannot read the lessons' topic, with what to grant; null if it can. The topic is newer than release
 * 0.1.0, so a cluster's ACLs may not know it, and that must stop nothing else.
 */
export async function lessonsFaultOf(
  client: KafkaClient,
  topics: readonly TopicState[],
  { prefix }: KafkaLogOptions,
): Promise<string | null> {
  const name = prefixed(prefix, LESSONS_TOPIC);
  const isListed = topics.some(({ topic }) => topic === LESSONS_TOPIC);
  if (isListed && (await mayRead(client, name))) return null;
  const grant = `Grant every service Describe, DescribeConfigs and Read on it, and the coach, the console and analytics Write, then restart them.`;
  return isListed
    ? `Lessons are off, because Kafka does not let Onbook read the topic ${name}. ${grant}`
    : `Lessons are off, because Kafka does not let Onbook see or create the topic ${name}. Create it with ${topics[0]?.partitions} partitions and retention.ms=-1, or grant Create. ${grant}`;
}

/** What to do when a principal that can read the lessons' topic is denied a write. */
export function writeFaultOf({ prefix }: KafkaLogOptions): string {
  return `Kafka does not let this service write to ${prefixed(prefix, LESSONS_TOPIC)}. Grant it Write on that topic.`;
}

/** A broker checks the right before anything else, so any other error means that it is there. */
async function mayRead(client: KafkaClient, topic: string): Promise<boolean> {
  const closing = childController();
  try {
    const cluster = client.open(closing.signal).cluster();
    await cluster.connect();
    await cluster.refreshMetadata();
    const broker = await cluster.findBroker({ nodeId: `${cluster.getNodeIds()[0]}` });
    const partitions = [{ partition: 0, fetchOffset: "0", maxBytes: 1 }];
    await broker.fetch({ maxWaitTime: 0, maxBytes: 1, topics: [{ topic, partitions }] });
    return true;
  } catch (error) {
    return !isDenial(error);
  } finally {
    closing.abort();
  }
}

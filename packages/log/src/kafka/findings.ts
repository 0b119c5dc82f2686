import { LESSONS_TOPIC, MAX_RECORD_BYTES, RUN_TOPICS, TOPICS } from "@onbook/schemas";
import { messageOf } from "@onbook/service";
import ms from "ms";
import { KafkaClient } from "./client.ts";
import { lessonsFaultOf } from "./lessons-access.ts";
import { Registry } from "./registry.ts";
import type { KafkaLogOptions } from "./settings.ts";
import { administer, existingTopics, retentionOf, roomIn, type TopicState } from "./topics.ts";

export interface Finding {
  check: "kafka" | "topics" | "retention" | "registry";
  /** Onbook does not start with an error. */
  level: "ok" | "warning" | "error";
  /** One line, which says what to do if anything is wrong. */
  message: string;
}

/** What is wrong with topics that exist. */
export function faultsIn(topics: TopicState[], options: KafkaLogOptions): Finding[] {
  const faults: Finding[] = [];
  if (new Set(topics.map(({ partitions }) => partitions)).size > 1) {
    const counts = topics.map(({ name, partitions }) => `${name} has ${partitions}`).join(", ");
    const message = `All topics need the same number of partitions, but ${counts}. Make them equal, or pass another --prefix.`;
    faults.push({ check: "topics", level: "error", message });
  }
  for (const state of topics) {
    const { name, config } = state;
    const retention = retentionOf(state.topic, options);
    if (roomIn(state) < MAX_RECORD_BYTES) {
      const message = `${name} refuses records of ${MAX_RECORD_BYTES} bytes. Raise its max.message.bytes to 1048588.`;
      faults.push({ check: "topics", level: "error", message });
    }
    const loses = (how: string, cure: string): void => {
      const message = `${name} ${how}, and memory cannot be rebuilt from what is gone. Set its ${cure}.`;
      faults.push({ check: "retention", level: "warning", message });
    };
    const kept = Number(config["retention.ms"]);
    if (kept >= 0 && kept < Math.round(retention ?? Number.POSITIVE_INFINITY)) {
      loses(`deletes events after ${ms(kept, { long: true })}`, `retention.ms to ${retention ?? -1}`);
    }
    const size = Number(config["retention.bytes"]);
    if (size >= 0) loses(`deletes events past ${size} bytes a partition`, "retention.bytes to -1");
    if (config["cleanup.policy"]?.includes("compact")) {
      loses("is compacted down to one event a run", "cleanup.policy to delete");
    }
  }
  return faults;
}

/** Checks the broker, the topics and the registry. It changes nothing, and never rejects. */
export async function checkKafka(options: KafkaLogOptions): Promise<Finding[]> {
  const failed = (check: Finding["check"]) => (error: unknown) => [
    { check, level: "error" as const, message: messageOf(error) },
  ];
  const findings = await Promise.all([
    checkTopics(options).catch(failed("kafka")),
    checkRegistry(options).catch(failed("registry")),
  ]);
  return findings.flat();
}

async function checkTopics(options: KafkaLogOptions): Promise<Finding[]> {
  const client = new KafkaClient(options);
  const topics = await administer(client, options, (admin) => existingTopics(admin, options));
  const faults = faultsIn(topics, options);
  // On a cluster where Onbook has never run, the topic is only yet to be created.
  const isInUse = RUN_TOPICS.every((wanted) => topics.some(({ topic }) => topic === wanted));
  const isListed = topics.some(({ topic }) => topic === LESSONS_TOPIC);
  const fault = isInUse && (await lessonsFaultOf(client, topics, options));
  if (fault) {
    const message = isListed ? fault : `Unless Onbook has not started since its upgrade: ${fault}`;
    faults.push({ check: "topics", level: "warning", message });
  }
  const unless = (check: Finding["check"], message: string): Finding[] => {
    const found = faults.filter((fault) => fault.check === check);
    return found.length > 0 ? found : [{ check, level: "ok", message }];
  };
  const partitions = topics[0]?.partitions ?? options.partitions;
  const kept = options.retention ? `for at least ${ms(options.retention, { long: true })}` : "for ever";
  return [
    ...unless("kafka", `Kafka answers at ${options.kafka}.`),
    ...unless(
      "topics",
      `${tally(topics.length, TOPICS.length, "topics")} Each has ${partitions} partitions.`,
    ),
    ...unless("retention", `Events are kept ${kept}.`),
  ];
}

async function checkRegistry(options: KafkaLogOptions): Promise<Finding[]> {
  const registry = new Registry(options);
  const ids = await registry.lookUp().catch((error) => Promise.reject(registry.explain(error)));
  const known = tally(ids.filter((id) => id !== null).length, ids.length, "schemas");
  return [
    { check: "registry", level: "ok", message: `The registry answers at ${registry.address}. ${known}` },
  ];
}

function tally(found: number, wanted: number, things: string): string {
  return found === wanted
    ? `All ${wanted} ${things} exist.`
    : `${found} of ${wanted} ${things} exist; the rest are created on start.`;
}
